import pytest

from tests.coursework.classroom import KEYS, RUBRIC, master_cells, write_master

ITEMS = "0.5: sampling variation. 1.5: the square-root law."
IDS = ["001", "002", "003"]


def set_rubric(office, rubric):
    write_master(office.master, master_cells(KEYS.replace(RUBRIC, rubric)))


@pytest.fixture
def graded(office):
    set_rubric(office, ITEMS)
    office.grade({f"{student}.ipynb": office.work(student) for student in IDS})
    return office
