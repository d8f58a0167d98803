"""Run one submission's cells in a kernel, and report the answers. This runs inside the sandbox.

The job arrives as JSON on standard input, and the outcomes leave on the last line of standard
output.
"""

import asyncio
import ctypes
import json
import multiprocessing
import os
import signal
import sys
import time
from contextlib import suppress
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

import psutil
import zmq
from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.connect import write_connection_file
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionComplete, DeadKernelError
from nbformat import NotebookNode, from_dict

from econkit.coursework.limits import POLL_SECONDS, TIMED_OUT, Stopwatch, apply_limits
from econkit.coursework.running import capture
from econkit.coursework.running.kernel import run_kernel
from econkit.coursework.running.outputs import Allowance
from econkit.coursework.running.records import (
    ANSWER_TYPE,
    LOG_TYPE,
    Answer,
    Bundle,
    Cause,
    Fault,
    Job,
    Outcome,
    Statement,
    as_json,
)
from econkit.coursework.running.sandbox import DATA_FOLDER

SECONDS_TO_START = 600
SECONDS_TO_STOP = 3
MOST_PASSES = 20
DIED = "the kernel died"
OURS = (ANSWER_TYPE, LOG_TYPE)


class Fatal(Exception):
    """The kernel cannot go on. The message says what the cell did."""


def processor_seconds(pid: int) -> float:
    """The time for which a process has computed; 0 once it has gone."""
    with suppress(OSError, psutil.Error):
        if sys.platform != "linux":
            return float(sum(psutil.Process(pid).cpu_times()[:2]))
        clock = ctypes.c_int()  # psutil would need /proc, which the sandbox hides
        if ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)) == 0:
            return time.clock_gettime(clock.value)
    return 0


class Client(NotebookClient):
    """Runs cells and keeps their error, what they show, and what we had them publish."""

    pid = 0
    error = ""
    published: dict[str, str]
    shown: list[Bundle]
    allowance: Allowance

    def process_message(self, msg: dict[str, Any], cell: NotebookNode, cell_index: int) -> None:
        content = msg["content"]
        if msg["msg_type"] == "error":
            self.error = f"{content['ename']}: {content['evalue']}"[:300]
        elif msg["msg_type"] in ("display_data", "execute_result"):
            self.published |= {k: v for k, v in content["data"].items() if k in OURS}
            self.allowance.add(self.shown, content["data"])
        elif content.get("execution_state") == "idle":
            raise CellExecutionComplete

    async def run(self, source: str, seconds: float) -> Outcome:
        assert self.kc is not None
        self.error, self.published, self.shown = "", {}, []
        self.nb.cells = [from_dict({"cell_type": "code", "source": source, "metadata": {}})]
        task = asyncio.ensure_future(self.async_execute_cell(self.nb.cells[0], 0))
        if not (in_time := await self._ends_within(task, seconds)):
            # By message, because a signal from outside would kill the sandbox.
            self.kc.control_channel.send(self.kc.session.msg("interrupt_request", {}))
            if not await self._ends_within(task, SECONDS_TO_STOP) or task.exception():
                raise Fatal(TIMED_OUT)
        if isinstance(task.exception(), DeadKernelError):
            raise Fatal(DIED)
        task.result()
        log = [Statement.read(raw) for raw in json.loads(self.published.get(LOG_TYPE, "[]"))]
        outcome = Outcome(statements=log, outputs=self.shown)
        causes = {fault.cause for fault in outcome.faults}
        if Cause.MEMORY in causes:  # what it took would starve the later cells
            raise Fatal("it ran out of memory")
        if not in_time and Cause.STOPPED not in causes:
            outcome.fault = Fault(Cause.STOPPED, TIMED_OUT)
        elif self.error and not log:
            outcome.fault = Fault(Cause.SYNTAX, self.error)
        return outcome

    async def _ends_within(self, task: asyncio.Future[Any], seconds: float) -> bool:
        watch = Stopwatch(processor_seconds(self.pid))
        while not task.done() and watch.seconds < seconds:
            await asyncio.wait([task], timeout=POLL_SECONDS)
            watch.tick(processor_seconds(self.pid))
        return task.done()


async def connect(file: str, kernel: BaseProcess) -> Client:
    class Channels(AsyncKernelClient):
        async def is_alive(self) -> bool:
            return kernel.is_alive()

    channels = Channels(connection_file=file)
    channels.allow_stdin = False
    channels.load_connection_file()
    channels.context.setsockopt(zmq.RECONNECT_IVL, 5)
    channels.start_channels(stdin=False, hb=False)
    # Output is lost until our subscription reaches the kernel, so ask until some arrives.
    while True:
        channels.kernel_info()
        deadline = time.monotonic() + SECONDS_TO_START
        while not await channels.shell_channel.socket.poll(1000):
            if not kernel.is_alive() or time.monotonic() > deadline:
                raise RuntimeError("The kernel did not start.")
        await channels.get_shell_msg()
        if await channels.iopub_channel.socket.poll(20):
            break
    client = Client(
        from_dict({"cells": [], "metadata": {}}), allow_errors=True, record_timing=False
    )
    client.kc, client.pid, client.allowance = channels, kernel.pid or 0, Allowance()
    return client


async def run_steps(client: Client, job: Job, spoilt: dict[str, str]) -> list[Outcome]:
    """Run the job. The code in `spoilt` hung or killed an earlier kernel, and is skipped."""

    async def run(source: str) -> Outcome:
        if source in spoilt:
            return Outcome(fault=Fault(Cause.STOPPED, spoilt[source]))
        try:
            return await client.run(source, job.seconds)
        except Fatal as fatal:
            spoilt[source] = str(fatal)
            raise

    async def run_step(number: int) -> Outcome:
        task = job.tasks[number]
        outcome = await run(task.source)
        outcome.step = number
        for variable, name in task.captures.items():
            arguments = f"{variable!r}, {json.dumps(job.calls.get(name))!r}"
            code = f"__import__({capture.__name__!r}, fromlist='_').publish({arguments})"
            if faults := (await run(f"{code}  # {number}")).faults:
                text = f"Your answer could not be tried: {faults[0].text}."
                answer = Answer(fault=Fault(Cause.STOPPED, text))
            else:
                answer = Answer.read(json.loads(client.published.get(ANSWER_TYPE, "{}")))
            outcome.answers[variable] = answer
        return outcome

    latest = [await run_step(number) for number in range(len(job.tasks))]
    outcomes = list(latest)
    # A cell that stands above what it needs worked for the student, who ran it later.
    for _ in range(MOST_PASSES):
        before = sum(map(_curable, latest))
        for number in [outcome.step for outcome in latest if _curable(outcome)]:
            again = await run_step(number)
            if _curable(again) < _curable(latest[number]) or again.stopped:
                latest[number] = again
                outcomes.append(again)
        if sum(map(_curable, latest)) == before:
            break
    return outcomes


def _curable(outcome: Outcome) -> int:
    """How many of a step's faults might come from running it too early."""
    causes = [fault.cause for fault in outcome.all_faults]
    return 0 if outcome.stopped else causes.count(Cause.NAME) + causes.count(Cause.CODE)


def run_job(job: Job, start_method: str) -> list[Outcome]:
    """Run the job, starting again without the guilty cell each time that the kernel is lost."""
    spoilt: dict[str, str] = {}

    async def attempt(file: str, kernel: BaseProcess) -> list[Outcome]:
        client = await connect(file, kernel)
        try:
            return await run_steps(client, job, spoilt)
        finally:
            kernel.kill()
            assert client.kc is not None
            client.kc.context.destroy(linger=0)

    while True:
        name = str(Path.home() / f"kernel{len(spoilt)}")
        transport, address = ("ipc", name) if os.name == "posix" else ("tcp", "127.0.0.1")
        key = os.urandom(16).hex().encode()
        file, _ = write_connection_file(f"{name}.json", ip=address, transport=transport, key=key)
        context: Any = multiprocessing.get_context(start_method)
        kernel = context.Process(target=run_kernel, args=(file, job))
        kernel.start()
        with suppress(Fatal):
            return asyncio.run(attempt(file, kernel))


def main(start_method: str, sandboxed: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    apply_limits(sandboxed)
    with os.fdopen(0, "rb", closefd=False) as incoming:
        job = Job.read(json.load(incoming))
    for name in job.files if sandboxed else []:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).symlink_to(Path(DATA_FOLDER, name))
    report = as_json(run_job(job, start_method))
    with os.fdopen(1, "wb", closefd=False) as outgoing:
        outgoing.write(f"\n{report}".encode())
