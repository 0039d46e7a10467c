"""Points and a line that are moved by hand, in lessons 1 to 3."""

from functools import partial
from typing import Any

from lrviz.datasets import six_points
from lrviz.figures.shared.controls import slider
from lrviz.pictures.palette import DATA
from lrviz.pictures.scene import Handle, Panel

Points = tuple[tuple[float, float], ...]
X, Y = six_points()
POINTS: Points = tuple(zip(X.tolist(), Y.tolist(), strict=True))


def data_panel(title: str) -> Panel:
    """Both axes at one scale, so that squares are square."""
    return Panel((70, 30, 377, 290), (-0.5, 6), (0, 5), "feature x", "target y", title)


def line_sliders(
    w: float, b: float, w_range: tuple[float, float], b_range: tuple[float, float]
) -> dict[str, Any]:
    return {"w": slider(w, *w_range, 0.01, "weight w"), "b": slider(b, *b_range, 0.01, "bias b")}


def point_handles(panel: Panel, points: Points) -> list[Handle]:
    def move(i: int, x: float, y: float) -> dict[str, Any]:
        # Rounded, so that a hand can stack points at exactly one x.
        return {"points": (*points[:i], (round(x, 1), round(y, 1)), *points[i + 1 :])}

    return [
        Handle(f"point {i + 1}", panel, at, DATA, partial(move, i)) for i, at in enumerate(points)
    ]
