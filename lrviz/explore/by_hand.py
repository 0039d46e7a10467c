"""Lessons 1 to 3: move a line or its data by hand, and see what follows."""

from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from lrviz.datasets import six_points
from lrviz.explore.controls import Dragged, slider
from lrviz.explore.figure import Figure
from lrviz.explore.parts import equation, parameter_handle
from lrviz.maths.exact import solve
from lrviz.pictures import marks as mk
from lrviz.pictures.palette import DATA, ERROR, GRADIENT, INK, MODEL
from lrviz.pictures.scene import Handle, Mark, Panel, Scene

Points = tuple[tuple[float, float], ...]
X, Y = six_points()
POINTS: Points = tuple(zip(X.tolist(), Y.tolist(), strict=True))


def fit_by_hand() -> Figure:
    """A line to fit to six points, with sliders or by dragging."""
    panel = Panel((200, 12, 600, 300), (-0.3, 5.6), (-1.3, 5.3), "feature x", "target y")
    panel.still += [mk.line(mk.xy(0, panel.ylim), DATA, 0.8), mk.dots(POINTS, DATA, 13)]

    def draw(w: float, b: float) -> Scene:
        predicted = w * X + b
        misses = np.abs(predicted - Y)
        tilt = panel.locate(panel.place([5.2, 5.2 * w + b]), margin=14)
        marks = [
            mk.line(mk.segments(POINTS, mk.xy(X, predicted)), ERROR, 2),
            mk.line(mk.model_lines(panel, [b, w]), MODEL, 3),
            mk.dots(np.array([[0, b], tilt]), MODEL, 12),
            mk.label(panel, equation(b, w), [0.1, 5], MODEL, (8, 0), 19),
            mk.label(panel, "lift", [0, b], MODEL, (12, 22)),
            mk.label(panel, "tilt", tilt, MODEL, (0, 26)),
        ]
        handles = [
            Handle("the bias b", panel, [0, b], MODEL, lambda _, y: {"b": round(y, 2)}),
            Handle("the weight w", panel, tilt, MODEL, lambda _, y: {"w": round((y - b) / 5.2, 2)}),
        ]
        caption = (
            f"The line passes above {np.sum(predicted > Y)} of the 6 points. Its worst miss is "
            f"{misses.max():.2f}, at x = {X[misses.argmax()]}."
        )
        return Scene({panel: marks}, "A line through six points", caption, handles=handles)

    return Figure(draw, _line_sliders(w=0.1, b=2.5, w_range=(-1, 2), b_range=(-1, 4)))


def squares() -> Figure:
    """Residuals as squares, beside the contours of their mean area."""
    left = _data_panel("Each residual, squared")
    right = Panel((560, 30, 400, 290), (-1.6, 2.8), (-0.5, 1.7), "bias b", "weight w", "MSE")

    def draw(w: float, b: float, points: Points) -> Scene:
        x, y = np.transpose(points)
        bowl, theta = solve(x[:, None], y).bowl(), np.array([b, w])
        predicted, loss = w * x + b, float(bowl.mse(theta))
        # On the side away from the line, so that the line does not cut through its squares.
        tiles = mk.boxes(x, x + np.copysign(1, w) * (predicted - y), y, predicted)
        marks = {
            left: [
                *(mk.fill(tile, ERROR, 0.22) for tile in tiles.reshape(-1, 6, 2)[:, :5]),
                mk.line(tiles, ERROR, 1),
                mk.line(mk.model_lines(left, theta), MODEL, 3),
                mk.dots(points, DATA, 13),
            ],
            right: [
                *mk.contours(right, bowl, mk.ladder_of_levels(30)),
                *mk.cross(right, bowl.bottom, f"lowest, {bowl.floor:.3f}", (-12, 18)),
                mk.dots(theta, MODEL, 13),
                mk.label(right, f"{loss:.3f}", theta, MODEL, (16, -14)),
            ],
        }
        verdict = f"The lowest that any line reaches is {bowl.floor:.3f}."
        if loss - bowl.floor < 0.002:
            verdict = "You are at the bottom of the bowl."
        caption = f"{equation(b, w)}. The squares' mean area, the MSE, is {loss:.3f}. {verdict}"
        mover = parameter_handle(right, theta, MODEL, lambda b, w: {"b": b, "w": w})
        handles = [mover, *_point_handles(left, points)]
        return Scene(marks, "Residual squares and the loss", caption, 370, handles=handles)

    sliders = _line_sliders(w=0.2, b=1.2, w_range=right.ylim, b_range=right.xlim)
    return Figure(draw, {**sliders, "points": Dragged(value=POINTS)})


def stray_point() -> Figure:
    """The lines of least squared and least absolute error, as one point wanders off."""
    panel = Panel((200, 12, 600, 290), (0, 7.4), (0, 10), "feature x", "target y")
    stray, (i, j) = 4, np.transpose(list(combinations(range(len(X)), 2)))

    def draw(height: float) -> Scene:
        y = Y.copy()
        y[stray] = height
        squared = solve(X[:, None], y).bowl().bottom
        # Some line of least absolute error always passes through two points, so try each pair.
        slopes = (y[j] - y[i]) / (X[j] - X[i])
        lines = mk.xy(y[i] - slopes * X[i], slopes)
        absolute = lines[np.abs(lines[:, :1] + lines[:, 1:] * X - y).sum(axis=1).round(9).argmin()]
        marks = [mk.dots(mk.xy(X, y), DATA, 13), mk.dots([X[stray], height], ERROR, 13)]
        higher = squared @ [1, 5.2] > absolute @ [1, 5.2]
        for (b, w), name, colour, lift in (
            (squared, "least squared error", MODEL, -9 if higher else 9),
            (absolute, "least absolute error", GRADIENT, 9 if higher else -9),
        ):
            ends = mk.xy([0, 5.2], [b, b + 5.2 * w])
            marks.append(mk.line(ends, colour, 3, dashed=colour != MODEL))
            marks.append(mk.label(panel, name, ends[1], colour, (6, lift)))
        handle = Handle(
            "the stray point", panel, [X[stray], height], ERROR, lambda _, y: {"height": y}
        )
        caption = (
            f"With the stray point at y = {height:.1f}, squared error picks the weight "
            f"{squared[1]:.2f} and absolute error picks {absolute[1]:.2f}."
        )
        return Scene({panel: marks}, "One point strays", caption, 350, handles=[handle])

    return Figure(draw, {"height": slider(8, 0.3, 9.7, 0.1, "height of the stray point")})


def normal_equation() -> Figure:
    """Drag the points, and watch XᵀX, Xᵀy and θ."""
    left = _data_panel("Drag the points")
    board = Panel((480, 30, 510, 320), (0, 510), (320, 0), axes="")
    for words, at in (("XᵀX", (115, 16)), ("θ", (270, 16)), ("Xᵀy", (420, 16)), ("=", (340, 74))):
        board.still.append(mk.label(board, words, at, size=21))

    def matrix(rows: list[list[str]], x: float, y: float, colour: str = INK) -> list[Mark]:
        half = 44 * len(rows[0])
        bracket = np.array([[half - 8, -34], [half, -34], [half, 34], [half - 8, 34]])
        marks = [mk.line(mk.strokes(np.array([bracket, -bracket]) + np.array([x, y])), INK, 1.5)]
        for (i, j), words in np.ndenumerate(rows):
            at = x - half + 44 + 88 * j, y - 16 + 32 * i
            marks.append(mk.label(board, str(words), at, colour, size=20))
        return marks

    def draw(points: Points) -> Scene:
        x, y = np.transpose(points)
        design = mk.xy(1, x)
        gram, moments = design.T @ design, design.T @ y
        bowl = solve(x[:, None], y).bowl()
        if bowl.rank == 2:
            lines, answer = bowl.bottom[None], [[f"{value:.3f}"] for value in bowl.bottom]
            caption = f"Two equations in two unknowns, with one solution: {equation(*lines[0])}."
        else:
            slopes = np.tan(np.linspace(-1.1, 1.1, 7))
            lines, answer = mk.xy(y.mean() - slopes * x[0], slopes), [["?"], ["?"]]
            caption = (
                f"No single answer: every x is {x[0]:g}, so the second equation is just {x[0]:g} "
                f"times the first. Every line through ({x[0]:g}, {y.mean():.2f}) has the same MSE."
            )
        sums = [
            *matrix([[f"{value:.2f}" for value in row] for row in gram], 115, 74),
            *matrix([["b"], ["w"]], 270, 74, MODEL),
            *matrix([[f"{value:.2f}"] for value in moments], 420, 74),
            mk.label(board, f"det XᵀX = {abs(np.linalg.det(gram)):.2f}", (255, 150), size=19),
            mk.label(board, "θ  =", (195, 232), size=21),
            *matrix(answer, 280, 232, MODEL),
        ]
        fits = mk.line(mk.strokes(mk.model_lines(left, lines)), MODEL, 3 if bowl.rank == 2 else 1.5)
        marks = {left: [fits, mk.dots(points, DATA, 13)], board: sums}
        handles = _point_handles(left, points)
        return Scene(marks, "The normal equation", caption, 370, handles=handles)

    presets = {
        "nearly stacked": {"points": tuple((3.0 + 0.1 * (y == 3.9), y) for _, y in POINTS)},
        "stacked at one x": {"points": tuple((3.0, y) for _, y in POINTS)},
    }
    return Figure(draw, {"points": Dragged(value=POINTS)}, presets)


def _data_panel(title: str) -> Panel:
    """Both axes at one scale, so that squares are square."""
    return Panel((70, 30, 377, 290), (-0.5, 6), (0, 5), "feature x", "target y", title)


def _line_sliders(
    w: float, b: float, w_range: tuple[float, float], b_range: tuple[float, float]
) -> dict[str, Any]:
    return {"w": slider(w, *w_range, 0.01, "weight w"), "b": slider(b, *b_range, 0.01, "bias b")}


def _point_handles(panel: Panel, points: Points) -> list[Handle]:
    def move(i: int, x: float, y: float) -> dict[str, Any]:
        # Rounded, so that a hand can stack points at exactly one x.
        return {"points": (*points[:i], (round(x, 1), round(y, 1)), *points[i + 1 :])}

    return [
        Handle(f"point {i + 1}", panel, at, DATA, partial(move, i)) for i, at in enumerate(points)
    ]
