"""In a notebook, feedback also draws on the code of the answer cell."""

import nbformat
import pytest
from nbclient import NotebookClient

# Each is a label, the student's lines, and words of the feedback. They run in this order.
CASES = [
    ("1.P1", "answer = c", 'quotation marks: "c"'),  # the kernel's first answer
    ("1.2", "answer = 34 - 5^2", "^ is not a power"),
    ("4.9", "answer = 4^2 + 3^2", "^ is not a power"),  # 3, which is also a named mistake
    ("1.9", "T, ssr = 12, 90\nanswer = ssr / T - 2", "brackets"),
    ("5.6", "answer = (0.52 - 0.40) / 2 / (1 - 0.52) / 34", "brackets"),
    ("4.9", "answer = np.sqrt(50 / 4 - 2)", "brackets"),
    ("4.1", "T = 25\nanswer = (T - k) * 10 / T", "takes k = 17 from an earlier cell"),
    ("4.1", "answer = np.ones(2) @ V", "takes V from an earlier cell"),
    ("3.1", "answer = X'X", "a transpose with .T"),
    ("1.1", "x = 4\nanswer = 3x", "every product with *"),
    ("1.1", "answer = e**0.5", "np.exp(x)"),
    ("1.1", "answer = 2 * pi", "Write np.pi."),
    ("1.1", "answer = sqrt(2)", "Write np.sqrt."),
    ("1.1", "answer = npp.sqrt(2)", "Did you mean 'np'?"),
    ("1.1", "answer = math.log(2)", "Write np.log."),
    ("1.1", "answer = n + 1", "Work it out on a line above"),  # neither np nor In is meant
    ("1.1", 'men = ek.load("wage2")\nanswer = men[educ].mean()', 'marks: "educ"'),
    ("1.1", "answer = np.mean(wage)", 'men["wage"]'),
    (
        "0.3",
        "men = ek.load('wage2')\nfew = men.head()\nanswer = men[educ == 12]",
        'write men["educ"]',
    ),
    ("0.3", 'men = ek.load("wage2")\nanswer = men["educ" == 12]', 'write men["educ"]'),
    ("0.3", 'answer = men[men["educ"] = 12]', "write ==, with two signs"),
    ("0.3", "answer = [np.var(x, ddof=1) 2]", "every product with *"),
    ("0.1", "answer = print(3**4)", "print shows a value"),
    ("0.1", "answer = 3⁴", "two asterisks"),
    ("0.1", "answer = =3**4", "One = is enough"),
    ("0.1", "answer =\n3**4", "on the same line"),
    ("0.1", " \nx = 3\n answer = x**4", "spaces at the start"),
    ("1.4", "a = np.arange(4)\ntrained = a > 1\nanswer = a[untrained]", "written ~trained"),
    ("1.4", "a = np.arange(4)\nanswer = a[-(a > 1)]", "write ~ in place"),
    ("1.4", "answer = false", "Write False"),
    ("1.4", "answer = np.mean(8, 10, 9)", "np.mean([a, b])"),
    ("1.4", "answer = sum(8, 10, 9)", "sum([a, b])"),
    ("1.P1", "answer = “b”", "curly"),
    ("1.1", "answer = 30%", "per cent sign"),
    ("1.1", "answer = ...81", "Delete all three"),
    ("1.1", "answer = ...-81", "Delete all three"),
    ("4.1", "answer = (25 - k + 12) * 10 / 25", "Correct."),
    ("4.1", "k = 17\nanswer = sum(j for j in range(k)) / 7", "does not match"),
]


@pytest.fixture(scope="module")
def feedback():
    sources = ["import numpy as np\nimport econkit as ek\nk, V = 17, np.eye(3)"]
    sources += [f'{lines}\nek.check("{label}", answer)' for label, lines, _ in CASES]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    NotebookClient(notebook, kernel_name="python3", allow_errors=True).execute()
    return [cell.outputs[-1].data["text/plain"] for cell in notebook.cells[1:]]


@pytest.mark.parametrize("case", range(len(CASES)))
def test_the_cause_is_read_from_the_cell(feedback, case):
    words = CASES[case][2]
    assert words in feedback[case]
    assert ("earlier cell" in feedback[case]) == ("earlier cell" in words)
