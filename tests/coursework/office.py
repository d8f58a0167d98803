"""An instructor's desk: the real commands, with a quick stand-in for running the notebooks."""

import io
import shutil
from contextlib import redirect_stderr, redirect_stdout
from itertools import count
from zipfile import ZipFile

import openpyxl

from econkit.cli import main
from econkit.coursework.marks.judging.automatic import Scored
from econkit.coursework.marks.results import Part
from tests.coursework.classroom import Work, read_csv, write_master

HELD = "The answer may be under another name."


class Office:
    """Only `larger` (1 point) and `why` (2, written) vary. The others earn their 7 points."""

    def __init__(self, room, handout):
        self.room, self.handout, self.marks = room, handout, room / "marks"
        self.sheet = self.marks / "marking.xlsx"
        self.master = write_master(room / "quiz.ipynb")
        self.key = "b"
        self.said = ""
        self._numbers = count()

    def score_all(self, master, work, *_):
        for place, (_, cells) in enumerate(work):
            text = {cell.tag: cell.source for cell in cells}
            parts = {name: Part(text[name], 2) for name in ("variance", "error", "spread")}
            larger = Part(text["larger"], float(f'"{self.key}"' in text["larger"]))
            larger.held = HELD * ("bigger" in text["larger"])
            parts |= {"centre": Part("centre", 1), "larger": larger, "why": Part(text["why"])}
            yield Scored(place, {name: parts[name] for name in master.answers})

    def work(self, student_id, why=None, larger='larger = "b"'):
        work = Work(self.handout, student_id).write("larger", larger)
        return work.write("why", f"The reason of {student_id}." if why is None else why)

    def run(self, *arguments, status=0):
        said = io.StringIO()
        with redirect_stdout(said), redirect_stderr(said):
            ended = main([*map(str, arguments)])
        self.said = said.getvalue()
        assert status in (None, ended), self.said
        return ended

    def hand_in(self, files, source="class"):
        """Make a folder or a zip hold just these files."""
        path = self.room / source
        if path.suffix == ".zip":
            with ZipFile(path, "w") as archive:
                for name, work in files.items():
                    archive.writestr(name, bytes(work))
            return
        shutil.rmtree(path, ignore_errors=True)
        for name, work in files.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_bytes(bytes(work))

    def grade(self, files=None, source="class", roster=None, status=0):
        if files:
            self.hand_in(files, source)
        options = ["--roster", self.file("roster.csv", roster)] if roster else []
        given = self.master, self.room / source, "-o", self.marks, "--no-sandbox"
        self.run("grade", *given, *options, status=status)
        return self.rows()

    def merge(self, *copies, status=0):
        self.run("merge", self.marks, *copies, status=status)
        return self.rows()

    def export(self, text, *options, status=0, delimiter=","):
        """The rows of the upload, if there is one."""
        self.run(
            "export", self.marks, "--into", self.file("lms.csv", text), *options, status=status
        )
        upload = self.marks / "lms-filled.csv"
        return read_csv(upload, delimiter=delimiter) if upload.exists() else None

    def file(self, name, text):
        (self.room / name).write_text(text, encoding="utf-8")
        return self.room / name

    def rows(self):
        gradebook = self.marks / "gradebook.csv"
        return {row["student_id"]: row for row in read_csv(gradebook)} if gradebook.exists() else {}

    def files(self):
        """The status and reason of each file on the sheet."""
        return {row["file"]: (row["status"], row["reason"] or "") for row in self.tab("files")}

    def page(self, student_id):
        (page,) = self.pages(student_id)
        return page

    def pages(self, student_id):
        pages = (file.read_text(encoding="utf-8") for file in self.marks.glob("feedback/*"))
        return [page for page in pages if f"ID {student_id}." in page]

    def copy(self):
        return shutil.copy(self.sheet, self.room / f"copy{next(self._numbers)}.xlsx")

    def tab(self, name, sheet=None):
        heading, *rows = openpyxl.load_workbook(sheet or self.sheet)[name].values
        return [dict(zip(heading, row, strict=True)) for row in rows]

    def row(self, student_id, question="why"):
        rows = self.tab("written" if question == "why" else "automatic")
        (row,) = (r for r in rows if (r["student_id"], r["question"]) == (student_id, question))
        return row

    def type(self, student_id, question="why", sheet=None, **cells):
        tab = "written" if question == "why" else "automatic"
        self.edit(tab, {"student_id": student_id, "question": question}, cells, sheet)

    def settle(self, file, value, sheet=None):
        self.edit("files", {"file": file}, {"settle": value}, sheet)

    def edit(self, tab, where, cells, sheet=None):
        book = openpyxl.load_workbook(sheet or self.sheet)
        heading, *rows = book[tab].iter_rows()
        rows = [dict(zip([cell.value for cell in heading], row, strict=True)) for row in rows]
        row = next(row for row in rows if all(row[c].value == v for c, v in where.items()))
        for column, value in cells.items():
            row[column].value = value
        book.save(sheet or self.sheet)
