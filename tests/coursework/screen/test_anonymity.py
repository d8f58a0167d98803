"""What a marker is shown, and what a share holds, while names are hidden."""

from base64 import b64decode, b64encode
from io import BytesIO

import pytest
from PIL import Image

from econkit.coursework.marks.album import Album
from econkit.coursework.marks.judging.byhand import in_writing
from econkit.coursework.marks.results import Entry
from econkit.coursework.marks.sharing.anonymity import hide_name
from econkit.coursework.running.recognition import recognise
from econkit.coursework.running.written import written_answer
from tests.coursework.window import Window

FILE = "Ann Lee_7_assignsubmission_file/quiz.ipynb"
MAKE = 271  # the EXIF tag that names a camera


@pytest.fixture
def office(office, monkeypatch):
    """Here the written answer is really read."""

    def score_all(master, work, *_):
        work = list(work)
        for scored, (_, cells) in zip(office.score_all(master, work), work, strict=True):
            writing = written_answer(master, recognise(master, cells), "why")
            scored.parts["why"], scored.responses["why"] = in_writing(writing, Album(office.marks))
            yield scored

    monkeypatch.setattr("econkit.coursework.grade.score_all", score_all)
    return office


def shared(office, work):
    office.grade({FILE: work})
    office.run("share", office.marks, file := office.room / "anna.marks")
    return file


def with_photograph(work, name, link):
    exif, saved = Image.Exif(), BytesIO()
    exif[MAKE] = "The phone of its owner"
    Image.new("RGB", (40, 30), "red").save(saved, "JPEG", exif=exif)
    content = {"image/jpeg": b64encode(saved.getvalue()).decode()}
    work.write("why", f"![{name}](attachment:{link})")
    work.cells[work.place("why")]["attachments"] = {name: content}
    return work


@pytest.mark.parametrize(
    ("why", "at_the_top"), [("Noise cancels. Ann Lee, 2027001", ""), ("", "Ann Lee, 2027001")]
)
def test_a_signed_answer_leaves_no_name_in_a_share_and_its_mark_comes_back(office, why, at_the_top):
    file = shared(office, office.work("2027001", why).add("setup", at_the_top, kind="markdown"))
    assert b"Lee" not in file.read_bytes() and b"2027001" not in file.read_bytes()
    window = Window(file).press("n")
    assert "[hidden], [hidden]" in window.text()
    window.press("f")
    assert office.merge(file)["2027001"]["total"] == "10"


@pytest.mark.parametrize(
    ("name", "link"), [("2027001.jpg", "2027001.jpg"), ("Ann Lee.jpg", "Ann%20Lee.jpg")]
)
def test_a_photograph_named_after_its_owner_is_shown_without_its_cameras_data(office, name, link):
    file = shared(office, with_photograph(office.work("2027001"), name, link))
    window = Window(file).press("n")
    for _ in ("the answer", "the whole notebook"):
        kind, content = window.page.select_one(".paper img")["src"].split(",")
        assert kind == "data:image/jpeg;base64" and b"owner" not in b64decode(content)
        assert "Lee" not in window.html and "2027001" not in window.html
        window.press("w")


@pytest.mark.parametrize("known_as", ["Ann Lee", "Lee, Ann", "leeann"])
@pytest.mark.parametrize("typed", ["Ann Lee", "LEE, Ann", "ann_lee", "AnnLee", "ann.lee"])
def test_a_name_is_hidden_in_either_order_and_as_a_file_would_have_it(known_as, typed):
    hidden = hide_name(f"C:/Users/{typed}/{typed}_ps1.csv", Entry(name=known_as))
    assert hidden == "C:/Users/[hidden]/[hidden]_ps1.csv"


def test_other_words_and_numbers_stay():
    text = "Lee (2008) and Ann planned sleep: 0.20270 and 20270.5 and 120270."
    assert hide_name(text, Entry(name="Ann Lee", student_id="20270")) == text
