"""Start a driver for each job, watch it from outside, and collect its report."""

import os
import shutil
import socket
import struct
import subprocess
import sys
import weakref
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile, mkdtemp
from threading import Event, Lock
from typing import IO, Any, Self

import psutil

from econkit.coursework import limits
from econkit.coursework.datafiles import NO_FILES, DataFiles
from econkit.coursework.running.records import Job, Report, as_json
from econkit.coursework.running.sandbox import (
    PACKAGE,
    WRITABLE,
    environment,
    sandboxed_python,
    with_disk_limit,
)
from econkit.errors import EconkitError

CRASHED = "The notebook brought down the program that ran it."
SERVER_FAILED = "The sandbox stopped unexpectedly. Run the same command again to resume."


class NoReport(Exception):
    """The driver ended without a report. The message is the end of what it printed."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Runner:
    """Runs jobs, from any number of threads. Leaving its `with` block stops all that it started."""

    def __init__(
        self, sandbox: bool, private: Iterable[Path] = (), data: DataFiles = NO_FILES
    ) -> None:
        private = [*private, Path.cwd(), Path.home(), PACKAGE.parent]
        self._data, shown = data, None
        if sandbox and data.digests:  # the sandbox gets copies, and none of the master's folder
            data.copy_to(shown := Path(mkdtemp()))
            weakref.finalize(self, shutil.rmtree, shown, ignore_errors=True)
        self._python = sandboxed_python(private, shown) if sandbox else None
        self._channel: socket.socket | None = None
        self._lock, self._stopping, self._cleanup = Lock(), Event(), ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._cleanup.close()

    def start(self) -> None:
        """Start the fork server, if it can be used. Call this from the main thread, before `run`.

        It imports its libraries while the caller goes on. Without it each job gets a bubblewrap of
        its own: as safe, and several times slower.
        """
        if self._channel or self._python is None:
            return
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        ours.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
        self._cleanup.enter_context(ours)
        with theirs:
            command = [*self._python, "-m", "econkit.coursework.running.forkserver"]
            _launch(self._cleanup, command, environment(WRITABLE[0]), theirs, subprocess.DEVNULL)
        self._channel = ours

    @cached_property
    def _server(self) -> socket.socket | None:
        """Wait until the fork server is ready, or has given up."""
        with suppress(OSError):
            return self._channel if self._channel and self._channel.recv(16) else None
        return None

    def run(self, job: Job) -> Report:
        with suppress(NoReport):
            return self._run(job)
        try:  # the student is blamed only if an empty notebook does run
            self._run(replace(job, tasks=[]))
        except NoReport as log:
            raise EconkitError(f"No notebook can be run on this machine: {log}") from None
        return Report(failure=CRASHED)

    def _run(self, job: Job) -> Report:
        if self._stopping.is_set():
            raise EconkitError(SERVER_FAILED)
        with ExitStack() as cleanup:
            incoming, outgoing = (cleanup.enter_context(TemporaryFile()) for _ in range(2))
            incoming.write(as_json(job).encode())
            incoming.seek(0)
            with suppress(psutil.NoSuchProcess):  # it may have finished already
                driver = psutil.Process(self._start_driver(cleanup, incoming, outgoing))
                if failure := self._watch(driver, limits.notebook_seconds(job.seconds)):
                    return Report(failure=failure)
            outgoing.seek(0)
            last_line = outgoing.read(limits.REPORT).strip().rpartition(b"\n")[2]
            if report := Report.read(last_line, job):
                return report
            raise NoReport(last_line[-300:].decode(errors="replace"))

    def _start_driver(self, cleanup: ExitStack, incoming: IO[bytes], outgoing: IO[bytes]) -> int:
        with self._lock:
            server = self._server
        if server:
            with self._lock, suppress(OSError):
                socket.send_fds(server, [b"."], [incoming.fileno(), outgoing.fileno()])
                reply, attached, _, _ = server.recvmsg(1, socket.CMSG_SPACE(12))
                if reply:
                    return int(struct.unpack("3i", attached[0][2])[0])
            raise EconkitError(SERVER_FAILED)
        driver = ["-m", "econkit.coursework.running.single"]
        if self._python:
            command = [*with_disk_limit(self._python), *driver, "--sandboxed"]
            return _launch(cleanup, command, environment(WRITABLE[0]), incoming, outgoing)
        home = cleanup.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
        self._data.copy_to(Path(home))
        command = [sys.executable, *driver]
        return _launch(cleanup, command, environment(home), incoming, outgoing, home)

    def _watch(self, driver: psutil.Process, seconds: float) -> str:
        """Wait for the driver to end, or end it and say which limit it passed."""
        watch = limits.Stopwatch()
        family = {driver}
        try:
            while not self._stopping.is_set():
                with suppress(psutil.TimeoutExpired):
                    driver.wait(limits.POLL_SECONDS)
                    return ""
                memory = threads = computed = 0
                with suppress(psutil.Error):
                    family = {p for p in family if p.is_running()} | {*driver.children(True)}
                for process in family:
                    with suppress(psutil.Error):
                        memory += process.memory_info().rss
                        threads += process.num_threads()
                        computed += sum(process.cpu_times()[:4])
                watch.tick(computed)
                if memory > limits.TOTAL_MEMORY or threads > limits.THREADS:
                    return "The notebook started too many processes, or used too much memory."
                if watch.seconds > seconds:
                    return f"The notebook did not finish: {limits.TIMED_OUT}."
            raise EconkitError(SERVER_FAILED)
        finally:
            for process in family:
                with suppress(psutil.Error):
                    process.kill()


def _launch(
    cleanup: ExitStack,
    command: list[str],
    variables: dict[str, str],
    incoming: Any,
    outgoing: Any,
    folder: str | None = None,
) -> int:
    process = subprocess.Popen(
        command,
        stdin=incoming,
        stdout=outgoing,
        stderr=subprocess.STDOUT,
        env=variables,
        cwd=folder,
        start_new_session=True,  # so that Ctrl-C reaches only the marker, which then tidies up
    )
    cleanup.callback(process.wait)
    cleanup.callback(process.kill)
    return process.pid
