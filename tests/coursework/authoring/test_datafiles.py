"""Which of the instructor's files travel with a problem set."""

import pytest

from econkit import EconkitError
from econkit.coursework import datafiles
from econkit.coursework.authoring.enclosures import check_room
from econkit.coursework.datafiles import travelling
from econkit.coursework.notebook import Cell
from econkit.coursework.running.locating import Locator


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path.resolve() / "quiz"
    for name in ["lfs.csv", "roster.csv", "answer.png", "quiz.ipynb", "data/a.dta", "../up.csv"]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)
    (folder / "link.csv").symlink_to(folder / "roster.csv")
    (folder / "above").symlink_to(folder.parent)
    return folder


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('ek.read("lfs.csv")', "lfs.csv"),
        ('pd.to_datetime(pd.read_csv("./lfs.csv").day)', "lfs.csv"),
        ('pd.read_stata("data/a.dta")', "data/a.dta"),
        ('DATA = Path("data")\nread(DATA / "a.dta")', "data/a.dta"),
        ('DATA = "data/"\nread(f"{DATA}/a.dta")', "data/a.dta"),
        ('for name in ["lfs.csv", "data/a.dta"]: read(name)', "data/a.dta lfs.csv"),
        ('read(Path("data") / "a.dta").to_csv(Path("data") / "b.csv")', "data/a.dta"),
        ('plt.savefig("answer.png")\nshow("answer.png")', ""),
        ('OUT = Path("answer.png")\nplt.savefig(OUT)', ""),
        ('open("answer.png", "wb")', ""),
        ('FOR_THE_KEYS = "roster.csv"', ""),
        ('# read("roster.csv")\nprint("see roster.csv", "quiz.ipynb", "data", "..", "~ x")', ""),
        (f'print("{"x" * 5000}", "\\0")', ""),
    ],
)
def test_a_file_travels_if_the_code_names_it(folder, code, expected):
    assert list(travelling(folder, [Cell("code", code)]).digests) == expected.split()


@pytest.mark.parametrize(
    "name", ['"../up.csv"', '"link.csv"', '"above/up.csv"', 'Path("..") / "up.csv"', '"{}/lfs.csv"']
)
def test_a_link_or_a_path_from_outside_is_refused(folder, name):
    with pytest.raises(EconkitError, match="Put a copy"):
        travelling(folder, [Cell("code", f"read({name.format(folder)})")])


def test_too_much_data_is_refused(folder, monkeypatch):
    monkeypatch.setattr(datafiles, "DATA", 5)
    with pytest.raises(EconkitError, match="may have 100 data files"):
        travelling(folder, [Cell("code", 'read("lfs.csv")')])


def test_a_release_replaces_only_its_own_earlier_files(folder):
    data, handout = travelling(folder, [Cell("code", 'read("lfs.csv")')]), folder.parent / "q.ipynb"
    handout.with_name("lfs.csv").write_text("earlier")
    with pytest.raises(EconkitError, match="would be written over"):
        check_room(data, handout)
    handout.write_text(datafiles.digest_of(handout.with_name("lfs.csv")))
    check_room(data, handout)
    handout.with_name("other.ipynb").write_text(handout.read_text())
    with pytest.raises(EconkitError, match="would be written over"):
        check_room(data, handout)
    handout.with_suffix(".zip").write_text("the submissions")
    with pytest.raises(EconkitError, match=r"q\.zip would be written over"):
        check_room(data, handout)


@pytest.mark.parametrize(
    ("path", "found"),
    [
        (r"C:\Users\me\LFS (1).csv", "lfs.csv"),
        ("/content/2020/wave.csv", "2020/wave.csv"),
        ("/content/wave.csv", None),
        ("mine/lfs.csv", None),
        ("other.csv", None),
    ],
)
def test_a_students_own_path_leads_to_the_file(tmp_path, monkeypatch, path, found):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/lfs.csv").touch()
    locator = Locator(["lfs.csv", "2019/wave.csv", "2020/wave.csv"])
    assert locator.locate(path) == (str(tmp_path.resolve() / found) if found else path)
