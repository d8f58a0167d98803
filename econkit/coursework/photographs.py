"""Make a photograph or a figure fit to show: upright, of a modest size, and of a common kind."""

import warnings
from base64 import b64decode, b64encode
from dataclasses import replace
from hashlib import sha256
from io import BytesIO

from PIL import Image, ImageOps

from econkit.coursework.notebook import Picture

KINDS = ["PNG", "JPEG", "GIF", "WEBP", "BMP"]
# SVG is left out, since it could hold a script.
SUFFIXES = {f"image/{kind}": kind for kind in ("png", "jpeg", "gif", "webp", "bmp", "heic", "heif")}
LONGEST_SIDE = 2_000
MOST_PIXELS = 60_000_000
SMALL = 400_000  # in bytes


def digest(picture: Picture) -> str:
    return sha256(picture.content.encode(errors="replace")).hexdigest()[:12]


def picture_file(picture: Picture) -> str:
    """Where in the marks folder a picture goes; empty for a kind that is not copied out."""
    suffix = SUFFIXES.get(picture.media_type)
    return f"pictures/{digest(picture)}.{suffix}" if suffix else ""


def fit_to_show(picture: Picture) -> Picture | None:
    """None if it cannot be read. A photograph loses its camera's data, such as its location."""
    try:
        content = b64decode(picture.content)
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(BytesIO(content), formats=KINDS)
        is_small = len(content) <= SMALL and max(image.size) <= LONGEST_SIDE
        image.draft("RGB", (LONGEST_SIDE // 2,) * 2)  # a JPEG can be read at a smaller size
        if image.width * image.height > MOST_PIXELS:
            return None
        image.load()
        if is_small and image.format in ("PNG", "JPEG") and not image.getexif():
            return replace(picture, media_type=Image.MIME[image.format])
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Exception:  # Pillow has many errors for a damaged file
        return None
    upright.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    paper, saved = Image.new("RGB", upright.size, "white"), BytesIO()
    paper.paste(upright, mask=upright)
    paper.save(saved, "JPEG", quality=80)
    return Picture(picture.name, "image/jpeg", b64encode(saved.getvalue()).decode())
