"""What econkit's own processes do before they import Jupyter's libraries."""

import sys

# Set for a submission, which then gets no advice, and whose self-check starts no run of its own.
BEING_MARKED = "ECONKIT_MARKING"


def skip_unused_imports() -> None:
    """jsonschema would spend over a second building parsers for international web addresses.

    No notebook is checked for those, and jsonschema does without the package if it cannot have it.
    """
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
