"""What econkit's own processes do before they import Jupyter's libraries."""

import sys


def skip_unused_imports() -> None:
    """jsonschema would spend over a second building parsers for international web addresses.

    No notebook is checked for those, and jsonschema does without the package if it cannot have it.
    """
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
