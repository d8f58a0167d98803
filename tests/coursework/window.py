"""The marking page without a browser: its real HTML, and what its script does with the controls."""

import secrets
from urllib.parse import parse_qsl

from bs4 import BeautifulSoup

from econkit.coursework.marks.sharing.scripts import FolderPile
from econkit.coursework.marks.sharing.shares import SharePile
from econkit.coursework.screen.actions import Action, act
from econkit.coursework.screen.desk import Desk
from econkit.coursework.screen.views import Place, regions

SUBJECT = ["work", "question", "answer", "automatic", "maximum", "seen"]


class Window:
    def __init__(self, path):
        self.desk = Desk(SharePile(path) if path.is_file() else FolderPile(path))
        self.name, self.count = secrets.token_hex(4), 0
        self.go("?")

    def go(self, address=None):
        address = address or self.page.select_one("#bar")["data-address"]
        self.desk.follow()
        self.html = regions(self.desk, Place(**dict(parse_qsl(address[1:]))))
        self.page = BeautifulSoup(self.html, "html.parser")
        return self

    def open(self, student_id, question="why"):
        """A share knows no IDs, but the stand-in's answers name theirs."""
        self.desk.follow()
        (entry,) = (
            entry
            for entry in self.desk.scripts
            if entry.student_id == student_id
            or (not entry.student_id and student_id in entry.parts["why"].answer)
        )
        return self.go(f"?question={question}&work={entry.work}")

    def press(self, *keys):
        for key in keys:
            self.click(f'[data-key~="{key}"]')
        return self

    def click(self, selector, **typed):
        control = self.page.select_one(selector)
        if control.has_attr("data-go"):
            return self.go(control["data-go"])
        details = {name: control.get(f"data-{name}", "") for name in ("do", "item", "value")}
        return self.send(control, details | typed).go(control.get("data-then"))

    def type(self, mark):
        return self.click("form.score", value=mark)

    def comment(self, text):
        return self.send(self.page.select_one("textarea"), {"do": "comment", "value": text}).go()

    def item(self, key, points, text):
        return self.press(key).click(".item-form", points=points, value=text)

    def send(self, control, details):
        shown = control.find_parent(attrs={"data-seen": True})
        self.count += 1
        subject = {name: shown.get(f"data-{name}", "") for name in SUBJECT}
        self.last = Action(window=self.name, count=self.count, **subject, **details)
        act(self.desk, self.last)
        return self

    def text(self, selector="#main"):
        return " ".join(
            " ".join(found.get_text(" ") for found in self.page.select(selector)).split()
        )

    @property
    def mark(self):
        return self.page.select_one(".score input")["value"], self.text(".score .tag")
