"""Draw an explorer's frames, and store them in files that a page loads when it needs them.

A file is a script, because a page that is opened from a disk may load scripts but not data.
"""

import gzip
import json
import random
import time
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from econkit.errors import EconkitError
from econkit.publish.live.stops import Axis, Place, refine, size, tile_shape, tiles
from econkit.widgets.canvas import Canvas
from econkit.widgets.film import Film

# One explorer's allowance. The settings that its text needs may overrun it.
FRAMES, BYTES, SECONDS = 1500, 4_000_000, 40
OVERRUN = 3
MOST_SECONDS = 300  # far over the allowance, so that a slow computer can still build the course
FILE_BYTES = 150_000
TRIALS = 10


@dataclass(frozen=True)
class Reel:
    """The values that each axis stops at, the sample first, and the shape of one file."""

    folder: str
    stops: list[list[Any]]
    tile: list[int]


def draw(film: Film, stops: Sequence[Sequence[Any]], place: Place) -> dict[str, Any]:
    """A frame as `screen.js` takes it."""
    seed, *values = (axis[number] for axis, number in zip(stops, place, strict=True))
    settings = dict(zip(film.controls, values, strict=True))
    try:
        frame = film.frame(seed, settings, Canvas.svg)
    except Exception as error:
        raise EconkitError(
            f"The explorer {film.draw.__name__} fails at {settings}: {error!r}. "
            "Mend it, or have it raise an EconkitError where there is nothing to draw."
        ) from error
    return {"setting": place, "marks": frame.picture, "caption": frame.html}


def _packed(frames: Sequence[dict[str, Any]]) -> bytes:
    text = json.dumps(frames, separators=(",", ":"), ensure_ascii=False)
    return b'econkitFrames("%s")' % b64encode(gzip.compress(text.encode(), 6, mtime=0))


def spend_allowance(film: Film, axes: Sequence[Axis]) -> list[int]:
    """Add the stops that it pays for, going by a few trial frames. Give the shape of a file."""
    film.html()  # the layout is done once, and is no part of a frame's time
    rng, stops = random.Random(0), [axis.stops for axis in axes]
    frames, times = [], []
    for _ in range(TRIALS):
        start = time.thread_time()
        frames.append(draw(film, stops, tuple(rng.randrange(len(axis)) for axis in stops)))
        times.append(time.thread_time() - start)
    frame_bytes = len(_packed(frames)) / TRIALS
    seconds = max(sum(sorted(times)[:-1]) / (TRIALS - 1), 1e-6)  # the slowest may have imported
    fitting = min(FRAMES, BYTES / frame_bytes)
    most = int(min(OVERRUN * fitting, MOST_SECONDS / seconds))
    if size(axes) > most:
        named = zip(["samples", *film.controls], stops, strict=True)
        raise EconkitError(
            f"The explorer {film.draw.__name__} needs {size(axes):,} frames on a web page "
            f"({' × '.join(f'{len(values)} of {name}' for name, values in named)}), and there is "
            f"room for {most:,} at {1000 * seconds:.0f} ms and "
            f"{frame_bytes / 1000:.1f} kB each. Give it fewer controls, open its sliders at one "
            "end, or name fewer values in its text."
        )
    refine(axes, int(min(fitting, SECONDS / seconds)))
    return tile_shape(axes, int(FILE_BYTES / frame_bytes))


def write_frames(film: Film, axes: Sequence[Axis], parent: Path, owner: str) -> Reel:
    """Write them in a new folder. It is named by its contents, so no browser keeps stale ones."""
    shape = spend_allowance(film, axes)
    stops = [axis.stops for axis in axes]
    files = {
        "-".join(map(str, tile)): _packed([draw(film, stops, place) for place in places])
        for tile, places in tiles(axes, shape)
    }
    digest = sha256(f"{owner} {stops}".encode() + b"".join(files.values())).hexdigest()
    folder = parent / f"{film.draw.__name__}-{digest[:10]}"
    folder.mkdir(parents=True, exist_ok=True)
    for name, contents in files.items():
        (folder / f"{name}.js").write_bytes(contents)
    return Reel(folder.name, stops, shape)
