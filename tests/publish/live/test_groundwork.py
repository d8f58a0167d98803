from nbformat.v4 import new_code_cell, new_notebook

from econkit.publish.lesson import read_lesson
from econkit.publish.live.groundwork import groundwork, run


def test_what_a_call_rests_on_is_run_and_nothing_else():
    cells = [
        "%matplotlib inline\ntry:\n    import math\nexcept ImportError:\n    pass",
        "rows, scale = [1], {}\nunrelated = 1 / 0\nmath.sqrt(-1)",
        "for row in (2, 3):\n    rows.append(row)\nscale['by'] = 10\nrows.reverse()",
        "def first():\n    return math.floor(scale['by'] * rows[0])",
        "this is not Python at all",
        "first()",
        "rows.clear()",
    ]
    lesson = read_lesson("own.ipynb", new_notebook(cells=list(map(new_code_cell, cells))))
    call = lesson.blocks[-2]
    assert run(groundwork(lesson, call, call.source), lesson.name) == 30
