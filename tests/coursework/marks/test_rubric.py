import ast
import json
from pathlib import Path

import pytest

from econkit.coursework.marks.rubric import FULL_MARKS, rubric_lines

MASTERS = sorted((Path(__file__).parents[3] / "instructor").glob("*.ipynb"))


@pytest.mark.parametrize(
    ("rubric", "lines"),
    [
        ("1: sampling. 2: the root law.", [(1, "sampling."), (2, "the root law.")]),
        (
            "1: names MLR.4: no bias.\n2: odds of 2:1.",
            [(1, "names MLR.4: no bias."), (2, "odds of 2:1.")],
        ),
        ("- 0.5: sign\n- 2.5 points: size,\n  in logs", [(0.5, "sign"), (2.5, "size in logs")]),
        ("1 mark for the sign; 2 marks for the size", [(1, "the sign"), (2, "the size")]),
        ("The sign (1 point)\nThe size [2 marks]", [(1, "The sign"), (2, "The size")]),
        ("Be kind.\n3: all of it.\n−1: no units.", [(3, "all of it."), (-1, "no units.")]),
        ("-1: no units.", [(3, FULL_MARKS), (-1, "no units.")]),
        ("3: the slope is 2, 1 for men.", [(3, "the slope is 2, 1 for men.")]),
        ("Any sound\nargument.", [(3, "Any sound argument.")]),
    ],
)
def test_a_rubric_is_read_as_items(rubric, lines):
    assert rubric_lines(rubric, 3) == lines


@pytest.mark.parametrize("master", MASTERS, ids=lambda path: path.stem)
def test_the_items_of_each_sample_add_up_to_its_points(master):
    cells = ["".join(cell["source"]) for cell in json.loads(master.read_bytes())["cells"]]
    tree = ast.parse("\n".join(cell for cell in cells if "@key(" in cell))
    rubrics = [
        (call.args[0].value, key.decorator_list[0].keywords[0].value.value)
        for key in tree.body
        for call in ast.walk(key)
        if isinstance(call, ast.Call) and ast.unparse(call.func) == "Written"
    ]
    assert rubrics
    for rubric, points in rubrics:
        lines = rubric_lines(rubric, points)
        assert len(lines) == len(rubric.splitlines())
        assert sum(worth for worth, _ in lines) == points
