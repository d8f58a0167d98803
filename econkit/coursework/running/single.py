"""Run one job in a Python of its own, where there is no fork server."""

import sys

from econkit.startup import skip_unused_imports

if __name__ == "__main__":
    skip_unused_imports()
    from econkit.coursework.running.driver import main

    main("fork" if sys.platform == "linux" else "spawn", sandboxed="--sandboxed" in sys.argv)
