"""Run every benchmark, or those named: python -m benchmarks sliders estimation"""

import sys
from importlib import import_module

NAMES = [
    "sliders",
    "web_sliders",
    "simulation",
    "estimation",
    "panels",
    "likelihood",
    "everyday",
    "reading",
    "notebooks",
    "grading",
    "commands",
    "marking_page",
    "book",
]

for name in sys.argv[1:] or NAMES:
    if name not in NAMES:
        sys.exit(f"There is no benchmark {name!r}. Choose from {', '.join(NAMES)}.")
    print(f"\n## {name}", flush=True)
    import_module(f"benchmarks.{name}").main()
