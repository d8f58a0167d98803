import pytest

from tests.coursework.classroom import handout_of, write_master
from tests.coursework.desk import mark, runner, warm  # noqa: F401 - fixtures
from tests.coursework.office import Office


@pytest.fixture(scope="session")
def master_path(tmp_path_factory):
    return write_master(tmp_path_factory.mktemp("instructor") / "quiz.ipynb")


@pytest.fixture(scope="session")
def handout(master_path):
    return handout_of(master_path)


@pytest.fixture
def office(tmp_path, handout, monkeypatch):
    office = Office(tmp_path, handout)
    monkeypatch.setattr("econkit.coursework.grade.score_all", office.score_all)
    return office
