"""The Jupyter kernel that a submission runs in: the usual one, with two differences.

A statement that fails does not stop its cell, so a figure that cannot be saved here costs nothing.
And a data file is found, whatever folder the student kept it in.
"""

import ast
import asyncio
import os
from types import ModuleType
from typing import Any

import numpy as np
from ipykernel.kernelapp import IPKernelApp
from traitlets import Unicode
from traitlets.config import Config

from econkit.coursework.notebook import variables_set
from econkit.coursework.running.formatter import Display
from econkit.coursework.running.locating import Locator
from econkit.coursework.running.records import (
    LOG_TYPE,
    Cause,
    Fault,
    Job,
    Shows,
    Statement,
    as_json,
)


class QuietApp(IPKernelApp):
    """It does not forward what is printed. Colab's ipykernel would refuse None for this."""

    outstream_class: Any = Unicode("")


def run_kernel(connection_file: str, job: Job) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    if os.name == "posix":
        os.setsid()  # an interrupt then reaches the programs that a cell started, and no others
    np.random.seed()  # noqa: NPY002 - or every forked kernel would start from the same state
    asyncio.set_event_loop(asyncio.SelectorEventLoop())

    config = Config()
    config.HistoryManager.enabled = False
    config.InteractiveShell.xmode = "Minimal"
    config.InteractiveShell.cache_size = 0
    app = QuietApp.instance(config=config, connection_file=connection_file)
    app.initialize([])
    shell = app.shell
    assert shell is not None
    Display(shell, {task.source: task.shows for task in job.tasks if task.shows != Shows.NOTHING})
    if job.files:
        shell.ast_transformers.append(Locator(job.files))
    shell.ask_exit = lambda: None  # exit() would end the kernel during some later cell
    shell.system = shell.system_raw  # !commands, without a terminal
    _carry_on_after_errors(shell)
    app.start()


def _carry_on_after_errors(shell: Any) -> None:
    """Have the shell run each statement of a cell by itself, and publish what became of each."""
    run_together = shell.run_ast_nodes

    async def run_apart(nodes: list[ast.stmt], *arguments: Any, **options: Any) -> bool:
        result, log = options["result"], []
        fault: Fault | None = None
        for node in nodes:
            if not (fault and fault.cause is Cause.STOPPED):
                silent = {} if node is nodes[-1] else {"interactivity": "none"}
                failed = await run_together([node], *arguments, **options | silent)
                fault = (
                    Fault.of(result.error_in_exec or result.error_before_exec) if failed else None
                )
                result.error_in_exec = result.error_before_exec = None
            log.append(_describe(node, fault, shell.user_ns))
        shell.display_pub.publish({LOG_TYPE: as_json(log)})
        return False

    shell.run_ast_nodes = run_apart


def _describe(node: ast.stmt, fault: Fault | None, variables: dict[str, Any]) -> Statement:
    parts = list(ast.walk(node))
    reads = {p.id for p in parts if isinstance(p, ast.Name) and isinstance(p.ctx, ast.Load)}
    reads -= {part.arg for part in parts if isinstance(part, ast.arg)}
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return Statement([node.name], sorted(reads - variables_set([node])), fault)

    sets = variables_set([node])
    for part in parts:
        match part:
            case ast.alias(name, asname):
                sets.add(asname or name.partition(".")[0])
            case ast.AugAssign(ast.Name(name)):
                reads.add(name)
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                sets |= _changed_in_place(part, variables)
            case ast.Expr(ast.Call(ast.Attribute(attr="append" | "extend") as method)):
                sets |= _changed_in_place(method, variables)
            case ast.Call(method, _, keywords) if any(k.arg == "inplace" for k in keywords):
                sets |= _changed_in_place(method, variables)
    unfilled = any(variables.get(name) is ... for name in reads)
    unfilled |= any(isinstance(part, ast.Constant) and part.value is ... for part in parts)
    if fault and fault.cause is Cause.CODE and unfilled:
        fault = Fault(Cause.BLANK, fault.text)
    return Statement(sorted(sets), sorted(reads), fault)


def _changed_in_place(target: ast.expr, variables: dict[str, Any]) -> set[str]:
    """The `men` of `men["z"]` or `men.loc[0, "z"]`."""
    while isinstance(target, ast.Subscript | ast.Attribute):
        target = target.value
    if isinstance(target, ast.Name) and not isinstance(variables.get(target.id), ModuleType):
        return {target.id}
    return set()
