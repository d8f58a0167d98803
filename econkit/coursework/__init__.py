"""Graded coursework, from the instructor's master notebook to the marks.

A problem set uses `Personal` for each student's data, `given` to keep them, `key` in its hidden
cells, and `review` in its last cell. The commands that set work are in `authoring.setting`, and
those that mark and return it in `commands`.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
