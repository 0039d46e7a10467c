"""Write a scene to a file."""

import base64
import html
import io
import json
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from lrviz.pictures.packing import pack
from lrviz.pictures.paint import Easel, backdrop, easel
from lrviz.pictures.scene import Scene

CANVAS_JS = Path(__file__).with_name("canvas.js")
_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{title}</title>
<body style="font-family: sans-serif"><main></main>
<script type="module">
{script}
const saved = {saved};
const numbers = Uint8Array.from(atob(saved.numbers), (c) => c.charCodeAt(0));
mount(document.querySelector("main")).show(saved.description, numbers, saved.backdrop);
</script></html>
"""


def save(scene: Scene, path: Path, frame: int) -> None:
    kind = path.suffix.lower().lstrip(".")
    if kind not in ("png", "svg", "pdf", "gif", "html"):
        raise ValueError(f"path must end in .png, .svg, .pdf, .gif or .html, not {path.name!r}.")
    path = path.expanduser()
    if not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {str(path.parent)!r} to save into.")
    frames = max(len(scene.readouts), 1)
    if not -frames <= frame < frames:
        raise ValueError(f"frame must be from 0 to {frames - 1}, not {frame}.")
    # Made in memory first, so that a failure or an interrupt leaves an older file whole.
    if kind == "html":
        path.write_bytes(_page(scene).encode())
    else:
        path.write_bytes(_gif(scene) if kind == "gif" else _still(scene, kind, frame))


def thumbnail(scene: Scene) -> str:
    """The last frame as a small PNG in base64, for a notebook to store."""
    with easel(scene) as board:
        board.add(board.moving(-1))
        board.figure.set_dpi(108)
        board.canvas.draw()
    png = io.BytesIO()
    _whitened(_pixels(board).quantize(256, Image.Quantize.FASTOCTREE)).save(png, "png")
    return base64.b64encode(png.getvalue()).decode()


def _still(scene: Scene, kind: str, frame: int) -> bytes:
    file = io.BytesIO()
    with easel(scene) as board:
        board.add(board.moving(frame))
        board.figure.savefig(file, format=kind, dpi=144)
    return file.getvalue()


def _gif(scene: Scene) -> bytes:
    count = max(len(scene.readouts), 1)
    with easel(scene) as board:
        board.canvas.draw()
        background = board.canvas.copy_from_bbox(board.figure.bbox)

        def picture(frame: int) -> Image.Image:
            board.canvas.restore_region(background)
            for artist in board.moving(frame):
                board.figure.draw_artist(artist)
            return _pixels(board)

        # One palette for all frames: quicker, smaller, and nothing shimmers.
        palette = picture(count - 1).quantize(255, Image.Quantize.MEDIANCUT)
        first, *rest = (
            _whitened(picture(frame).quantize(palette=palette, dither=Image.Dither.NONE))
            for frame in _with_progress(count)
        )
    pauses = [int(np.clip(10_000 / count, 50, 200))] * (count - 1) + [1500]
    file = io.BytesIO()
    first.save(
        file, "gif", save_all=True, append_images=rest, duration=pauses, loop=0, optimize=False
    )
    return file.getvalue()


def _page(scene: Scene) -> str:
    description, numbers = pack(replace(scene, handles=()))
    saved = {
        "description": description,
        "numbers": base64.b64encode(numbers).decode(),
        "backdrop": backdrop(scene),
    }
    return _PAGE.format(
        title=html.escape(scene.title),
        script=CANVAS_JS.read_text(encoding="utf-8"),
        saved=json.dumps(saved).replace("<", "\\u003c"),  # or a label could close the script
    )


def _pixels(board: Easel) -> Image.Image:
    return Image.fromarray(np.asarray(board.canvas.buffer_rgba())).convert("RGB")


def _whitened(image: Image.Image) -> Image.Image:
    """Quantising merges the paper with its neighbours, into a grey that shows on a white page."""
    colours = np.array(image.getpalette(), np.uint8).reshape(-1, 3)
    colours[np.asarray(image)[0, 0]] = 255
    image.putpalette(colours.tobytes())
    return image


def _with_progress(count: int) -> Iterator[int]:
    """Count through the frames, aloud once that has taken over a second."""
    began = time.monotonic()
    for frame in range(count):
        yield frame
        last = frame == count - 1
        if time.monotonic() - began > 1 and (last or frame % 10 == 0):
            print(f"\rDrawing frame {frame + 1} of {count}", end="\n" * last, file=sys.stderr)
