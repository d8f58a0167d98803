"""What one submission may use. The limits are far above what a problem set needs."""

import sys

MEGABYTE = 2**20

CELL_SECONDS = 30.0
PROCESS_MEMORY = 2048 * MEGABYTE
TOTAL_MEMORY = 4096 * MEGABYTE
THREADS = 64  # in all its processes together
DISK = 200 * MEGABYTE
REPORT = 20 * MEGABYTE

# What a marker is shown: a cell's number of outputs, and sizes in characters.
OUTPUTS = 20
PRINTED = 20_000
ONE_OUTPUT = 2 * MEGABYTE
NOTEBOOK_OUTPUT = 8 * MEGABYTE
PHOTOGRAPHS = 10  # in one answer
NOTEBOOK_PHOTOGRAPHS = 50  # where a whole notebook is shown

# The instructor's data files, together.
DATA = 50 * MEGABYTE
DATA_FILES = 100

POLL_SECONDS = 0.2
# A process that gets less of a processor than this is asleep, and not merely kept waiting.
IDLE_SHARE = 0.02

TIMED_OUT = "it was stopped at the time limit"


def notebook_seconds(cell_seconds: float) -> float:
    """Long enough for twenty cells to call a function that never returns."""
    return 120 + 20 * cell_seconds


class Stopwatch:
    """Counts the time that a process computes or sleeps, and not the time that it queues.

    A busy machine therefore uses up nobody's limit. Call `tick` after each `POLL_SECONDS`.
    """

    def __init__(self, processor_seconds: float = 0) -> None:
        self._last = processor_seconds
        self.seconds = 0.0

    def tick(self, processor_seconds: float) -> None:
        used, self._last = processor_seconds - self._last, processor_seconds
        self.seconds += used if used > IDLE_SHARE * POLL_SECONDS else POLL_SECONDS


def apply_limits(sandboxed: bool) -> None:
    """Have Linux limit this process and its children. The runner watches their totals."""
    if sys.platform != "linux":
        return
    import resource

    limits = {resource.RLIMIT_DATA: PROCESS_MEMORY, resource.RLIMIT_FSIZE: DISK}
    limits[resource.RLIMIT_CORE] = 0
    if sandboxed:  # outside a sandbox this would count all of the instructor's programs too
        limits[resource.RLIMIT_NPROC] = THREADS
    for kind, limit in limits.items():
        _, ceiling = resource.getrlimit(kind)
        limit = limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling)
        resource.setrlimit(kind, (limit, limit))
