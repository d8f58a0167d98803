"""No answer can spoil another cell, whatever names it uses.

A worked cell reads nothing that was set before the last answer cell, except imports. An answer
cell sets up what its question gives, and uses an earlier answer only where its prompt says so.
"""

import pytest
from jupyter_client.manager import start_new_kernel
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from tests.notebooks import course, names

each_notebook = pytest.mark.parametrize("path", course.NOTEBOOKS, ids=lambda path: path.stem)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def with_imports(notebook):
    """Each code cell, what its sitting has imported, and whether it is the sitting's first.

    A sitting can be started in a fresh kernel, so nothing carries over from the one before.
    """
    first = True
    for cell in notebook.cells:
        first = first or course.opens_a_sitting(cell)
        if cell.cell_type == "code":
            if first:
                imports = names.imported(cell.source)
            yield cell, imports, first
            first = False


def text(cell):
    return "".join(out.get("text") or out.data.get("text/plain", "") for out in cell.outputs)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("T = 5\nprint(T - k)", {"k"}),
        ("T = T + 1", {"T"}),
        ("total += 1", {"total"}),
        ("fit.params[0] = 1", {"fit"}),
        ("def f(x):\n    return x * scale + shift\nshift = 1", {"scale"}),
        ("rows = [row for row in table if row in rows]", {"table", "rows"}),
        ("print(f'{beta:.3f}', sum([1]))", {"beta", "sum"}),
    ],
)
def test_the_reader_finds_what_a_cell_borrows(source, expected):
    assert names.borrowed(source) == expected


@each_notebook
def test_a_worked_cell_reads_nothing_from_before_the_last_answer(path):
    notebook = course.read(path)
    known, faults = set(), {}
    for cell, imports, first in with_imports(notebook):
        if first:
            known = set()
        if course.label(cell):
            known = set(imports)
            continue
        if stale := names.borrowed(cell.source) - known:
            faults[cell.source.splitlines()[0]] = stale
        known |= names.written(cell.source)
    assert not faults


@each_notebook
def test_an_answer_cell_sets_up_what_it_needs_or_says_what_it_builds_on(path):
    notebook = course.read(path)
    solved, foundations = course.solved(notebook), course.foundations(notebook)
    last_set_by, faults = {}, {}
    for cell, imports, first in with_imports(notebook):
        if first:
            last_set_by = {}
        label = course.label(cell)
        source = solved.get(label, cell.source)
        if label:
            own = {name for name, by in foundations[label].items() if last_set_by.get(name) == by}
            if stale := names.borrowed(source) - imports - own:
                faults[label] = stale
        last_set_by |= dict.fromkeys(names.written(source), label)
    assert not faults


@pytest.fixture(scope="module")
def run():
    """Each notebook starts with no names set. They share a kernel: nbval tries fresh ones."""
    manager, channels = start_new_kernel(cwd=course.FOLDER)

    def run(notebook):
        client = NotebookClient(notebook, manager, timeout=120, force_raise_errors=True)
        notebook.cells.insert(0, new_code_cell("%reset_selective -f ."))
        client.execute()
        client.kc.stop_channels()
        del notebook.cells[0]

    channels.stop_channels()
    yield run
    manager.shutdown_kernel(now=True)


@each_notebook
def test_the_solutions_pass_and_no_cell_changes_when_every_name_is_overwritten(path, run):
    saved, worked = course.read(path), course.read(path)
    assert list(course.solutions(saved)) == course.labels(saved)
    solved, foundations = course.solved(saved), course.foundations(saved)
    sources = [cell.source for cell in code_cells(saved)] + list(solved.values())
    every_name = set().union(*map(names.written, sources))
    every_name -= set().union(*(imports for _, imports, _ in with_imports(saved)))
    overwrite = f"globals().update(dict.fromkeys({sorted(every_name)}, None))"

    def with_foundations(label):
        return "\n".join([*map(with_foundations, foundations[label].values()), solved[label]])

    for cell in worked.cells:
        if label := course.label(cell):
            *lines, check = with_foundations(label).splitlines()
            cell.source = "\n".join([overwrite, *lines, f"_said = {check}", overwrite, "_said"])

    run(worked)

    for before, after in zip(code_cells(saved), code_cells(worked), strict=True):
        if label := course.label(before):
            assert after.outputs[-1].data["text/plain"].startswith("Correct."), (label, text(after))
        else:
            assert text(after) == text(before), before.source
