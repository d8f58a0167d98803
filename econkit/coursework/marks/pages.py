"""A feedback page for each student, and a report on the class."""

import json
import re
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

from econkit.coursework.marks.folder import REPORT, MarksFolder
from econkit.coursework.marks.handback.marked_work import Teller, is_withheld
from econkit.coursework.marks.reports.overview import Summary
from econkit.coursework.marks.results import Entry, Results, load, save
from econkit.coursework.marks.templating import macro, template
from econkit.drafts import replacing
from econkit.markup import STYLE


def write_pages(folder: MarksFolder, results: Results) -> None:
    _write_feedback(folder, results)
    write_page(folder.path / REPORT, template("report.html").render(summary=Summary(results)))
    parts = ((name, part) for entry in results.entries for name, part in entry.parts.items())
    if names := dict.fromkeys(name for name, part in parts if is_withheld(results, name, part)):
        folder.notices.append(
            f"The words for a mistake in {', '.join(names)} change with the data or quote the "
            "key, so feedback leaves them out. Name the mistake without the number."
        )


def write_page(path: Path, page: str) -> None:
    with replacing(path) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")


def page_name(entry: Entry) -> str:
    """An ID that nothing confirms may be a classmate's, who would then be sent the page."""
    sender = "-".join(re.findall(r"\w+", entry.addressee))
    return "feedback/" + (sender or quote(entry.student_id, safe="@"))[:200] + ".html"


def page_stamps(folder: Path) -> dict[str, str]:
    """For each page, a digest of all that it was last made from."""
    return dict(load(folder, "stamps") or {})


def _write_feedback(folder: MarksFolder, results: Results) -> None:
    """A page is written only if it would differ. Its last line has its stamp."""
    pages = {page_name(entry): entry for entry in results.entries if entry.parts}
    for stale in set(load(folder.path, "pages") or []) - set(pages):
        (folder.path / "feedback" / Path(stale).name).unlink(missing_ok=True)
    save(folder.path, "pages", list(pages))

    teller, layout = Teller(folder, results), template("feedback.html")
    prompts = {name: macro("passages")(prompt) for name, prompt in teller.prompts.items()}
    common, stamps = _stamp(prompts, STYLE, _templates()), {}
    for name, entry in pages.items():
        feedback = teller.feedback(entry)
        stamps[name] = _stamp(common, feedback)
        path, ending = folder.path / name, f"<!-- {stamps[name]} -->"
        if not (path.is_file() and path.read_bytes().endswith(ending.encode())):
            write_page(path, f"{layout.render(feedback=feedback, prompts=prompts)}\n{ending}")
    save(folder.path, "stamps", stamps)


def _stamp(*contents: object) -> str:
    return sha256(json.dumps(contents, default=vars).encode()).hexdigest()[:32]


def _templates() -> list[str]:
    folder = files("econkit.coursework.marks") / "templates"
    return sorted(file.read_text(encoding="utf-8") for file in folder.iterdir())
