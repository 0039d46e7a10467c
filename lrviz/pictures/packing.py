"""A scene as canvas.js takes it: a JSON description, and one block of numbers it points into."""

import json

import numpy as np
from numpy.typing import ArrayLike

from lrviz.pictures.paint import FAINT
from lrviz.pictures.palette import INK
from lrviz.pictures.scene import WIDTH, Scene


def pack(scene: Scene) -> tuple[str, bytes]:
    blocks: list[bytes] = []
    used = 0

    def store(values: ArrayLike) -> tuple[int, int]:
        nonlocal used
        block = np.asarray(values, "<f4")
        blocks.append(block.tobytes())
        used += block.size
        return used - block.size, used

    panels = []
    for panel, marks in scene.marks.items():
        # Placed all at once: NumPy's cost for each call is most of a slider's budget.
        at, _ = store(panel.place(np.concatenate([np.empty((0, 2))] + [m.points for m in marks])))
        described = []
        for mark in marks:
            spans = None if mark.spans is None else store(mark.spans)
            described.append(vars(mark) | {"points": (at, at + mark.points.size), "spans": spans})
            at += mark.points.size
        panels.append({"box": panel.box, "marks": described})
    handles = [
        {"name": h.name, "colour": h.colour, "at": h.panel.place(h.at).tolist()}
        for h in scene.handles
    ]
    description = {
        "width": WIDTH,
        "height": scene.height,
        "ink": INK,
        "faint": FAINT,
        "title": scene.title,
        "caption": scene.caption,
        "readouts": scene.readouts,
        "panels": panels,
        "handles": handles,
    }
    return json.dumps(description), b"".join(blocks)
