"""From a key press to the painted result on the marking page, with 10 scripts and with 1,000.

Ten students do problem set 1, each with a picture in a written answer. For the large class their
graded work is copied, since how it was graded makes no difference to the page. Nine tenths of it is
already marked and has comments, so the ledger is as full as it is near the end of a day's marking.
"""

import io
import shutil
from base64 import b64encode
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import nbformat
import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from benchmarks.classes import MASTER, run, submission, tag, write
from benchmarks.timing import duration, heading, row
from econkit.coursework.authoring.master import read_master
from econkit.coursework.marks.confidential import CONFIDENTIAL
from econkit.coursework.marks.ledger import COMMENT, MARK, Change
from econkit.coursework.marks.marking import version
from econkit.coursework.marks.responses import RESPONSES
from econkit.coursework.marks.results import save
from econkit.coursework.marks.rubric import Rubric, Ticks
from econkit.coursework.marks.sharing.scripts import FolderPile
from tools.browser import LAPTOP, launch, marking_server

SIZES, ROUNDS, QUESTION = (10, 1000), 60, "origin_derivation"
KEYS = {"n": "Next unmarked answer", "1": "Tick an item, and save it"}
# A timer that is set in a frame runs once that frame has been painted.
TIMED_KEY = """key => new Promise(done => {
    const start = performance.now()
    new MutationObserver((_, observer) => {
        observer.disconnect()
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)))
    }).observe(document.querySelector("header"), {childList: true})
    document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}))
})"""


def photograph(seed: int) -> str:
    pixels = np.random.default_rng(seed).integers(200, 256, (600, 800), dtype=np.uint8)
    Image.fromarray(pixels).save(file := io.BytesIO(), "jpeg")
    return b64encode(file.getvalue()).decode()


def grade_ten(folder: Path) -> Path:
    solutions = {name: cell.source for name, cell in read_master(MASTER).answers.items()}
    handout = nbformat.read(MASTER.parents[1] / "notebooks/coursework/ps1.ipynb", 4)
    for number in range(SIZES[0]):
        work = submission(handout, solutions, f"s{number:04}")
        answer = next(cell for cell in work.cells if tag(cell) == QUESTION)
        answer.source += "\n\n![](attachment:proof.jpg)"
        answer.attachments = {"proof.jpg": {"image/jpeg": photograph(number)}}
        write(work, folder / f"class/{number}.ipynb")
    run(folder, "econkit", "grade", str(MASTER), "class", "-o", "marks")
    return folder / "marks"


def enlarged(small: Path, size: int) -> Path:
    large = shutil.copytree(small, small.with_name("large"))
    pile = FolderPile(large)
    results, ledger = pile.results(), pile.ledger
    originals, works = list(results.entries), ledger.works()
    with ExitStack() as stack:
        stack.enter_context(closing(ledger))
        stack.enter_context(ledger.transaction())
        puts = {s: stack.enter_context(s.filling(large)) for s in (RESPONSES, CONFIDENTIAL)}
        for number in range(len(originals), size):
            entry, id = originals[number % len(originals)], f"copy{number}"
            results.entries.append(replace(entry, work=id, student_id=id))
            ledger.keep([replace(works[entry.work], id=id, sender=id)])
            for shelf, put in puts.items():
                for name in ["", *results.points]:
                    if record := shelf.get(small, entry.work, name):
                        put(id, name, record)
            for name in results.rubrics if number % 10 else []:
                ticks = Ticks(frozenset(item.id for item in Rubric.of(ledger, name).items))
                about = name, version(entry.parts[name]), None, results.points[name]
                typed = {MARK: str(ticks), COMMENT: f"Comment number {number % 40}."}
                ledger.record(Change(id, field, value, *about) for field, value in typed.items())
    save(large, "results", results)
    return large


def main() -> None:
    if not MASTER.exists():
        print("This benchmark needs the masters in instructor/.")
        return
    with TemporaryDirectory() as temporary, ExitStack() as stack:
        small = grade_ten(Path(temporary))
        browser = stack.enter_context(launch(stack.enter_context(sync_playwright())))
        pages = {}
        for size, folder in zip(SIZES, [small, enlarged(small, SIZES[1])], strict=True):
            _, address = stack.enter_context(marking_server(folder, "--port", "0"))
            pages[size] = browser.new_page(**LAPTOP)
            pages[size].goto(f"{address}&question={QUESTION}")
            pages[size].locator(".paper img").wait_for()
        seconds = {(key, size): [] for key in KEYS for size in SIZES}
        for _ in range(ROUNDS):
            for size, page in pages.items():
                for key in "n11":  # the second tick leaves the answer unmarked for another round
                    seconds[key, size].append(page.evaluate(TIMED_KEY, key) / 1000)
    heading("Median (95th percentile)", *(f"{size:,} scripts" for size in SIZES), "Ratio")
    for key, label in KEYS.items():
        few, many = (seconds[key, size] for size in SIZES)
        cells = (f"{duration(median(s))} ({duration(quantiles(s, n=20)[-1])})" for s in (few, many))
        row(label, *cells, f"{median(many) / median(few):.2f}")


if __name__ == "__main__":
    main()
