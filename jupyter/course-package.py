"""IPython runs this as a kernel starts. In a hub's workbook, it chooses the course's own econkit.

That copy is pulled with the notebooks, so it has their exercises, whatever the hub has installed.
"""


def _prefer_the_courses_package():
    import sys
    from contextlib import suppress
    from pathlib import Path

    # Every kernel of this environment runs this, even in a folder that is gone or closed to it.
    with suppress(OSError):
        here = Path.cwd()
        for folder in (here, *here.parents):
            pulled = folder.parent / ".econkit" / folder.name
            is_workbook = (folder / ".econkit-copies.json").is_file() and pulled.is_dir()
            # A folder that another user has made is not to be trusted.
            if is_workbook and pulled.stat().st_uid == here.stat().st_uid:
                sys.path.insert(0, str(pulled))
                return


_prefer_the_courses_package()
del _prefer_the_courses_package
