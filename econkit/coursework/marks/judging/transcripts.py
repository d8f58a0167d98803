"""An automatic answer as people read it: its code, what that printed, and the value it gave."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from econkit.coursework.marks.responses import Passage, Response, as_outputs
from econkit.coursework.notebook import writable
from econkit.coursework.running.findings import Finding, contenders, counting
from econkit.coursework.running.plan import Step
from econkit.coursework.running.records import Bundle, Report

LONGEST_CODE = 3_000


def response_to(
    name: str, findings: Sequence[Finding], steps: Sequence[Step], report: Report
) -> Response:
    """The cells under the question, after any from elsewhere that were scored."""
    found = counting(findings)
    under = (outcome for outcome in report.outcomes if steps[outcome.step].question == name)
    own = {steps[outcome.step].source: outcome.outputs for outcome in under}
    scored = (one.source for one in contenders(found, findings) if one.source)
    cells: dict[str, list[Bundle]] = {source: [] for source in scored if source not in own} | own
    passages = [Passage("code", code, {}, as_outputs(shown)) for code, shown in cells.items()]
    value = "" if found.is_empty or found.called else spelt_out(found.value)
    return Response(passages, value, writable(found.error))


def transcript(findings: Sequence[Finding]) -> str:
    """Each cell that is scored, for the marker. Typed marks are tied to this: no key shapes it."""
    cells: dict[str, str] = {}
    for found in sorted(findings, key=lambda found: found.is_empty):
        cells.setdefault(found.source, _with_value(found))
    return "\n\n".join(filter(None, cells.values()))


def _with_value(found: Finding) -> str:
    value = spelt_out(found.value) if found.values and not found.called else ""
    return writable(found.source.strip()[:LONGEST_CODE]) + (value and f"\n→ {value}")


def spelt_out(answer: Any) -> str:
    with suppress(Exception), np.printoptions(precision=6, threshold=30, legacy="1.25"):
        text = f"{answer:.6g}" if isinstance(answer, float) else repr(answer)
        return writable(re.sub(r" at 0x\w+", "", text)[:300])
    return ""
