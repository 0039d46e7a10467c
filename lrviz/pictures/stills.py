"""The course's pictures that have no controls."""

import numpy as np
from numpy.typing import ArrayLike

from lrviz.pictures import marks as mk
from lrviz.pictures.palette import BOWL, DATA, ERROR, GRADIENT, INK, MODEL
from lrviz.pictures.scene import Mark, Panel, Scene
from lrviz.solvers.inputs import column_names, dataset, vector
from lrviz.solvers.rows import some_rows

MOST_DOTS = 2000  # in a scatter plot


def projection() -> Scene:
    """Least squares as dropping a perpendicular from y onto the plane of predictions."""
    panel = Panel((130, 6, 740, 290), (-1, 10), (-1.1, 3.2), axes="")
    origin, foot, tip, other = np.array([[1, -0.1], [5.6, 0.15], [5.6, 3], [7.9, 0.5]])
    columns = np.array([[3.2, -0.75], [2.6, 0.55]])
    panel.still += [
        mk.fill([[-0.9, -1], [7.6, -1], [9.9, 1], [1.4, 1]], BOWL, 0.18),
        mk.line(mk.arrows(panel, origin, columns), DATA),
        mk.line([other, tip], DATA, 1.5, dashed=True),
        mk.line(mk.arrows(panel, origin, tip), INK, 2.5),
        mk.line(mk.arrows(panel, origin, foot), MODEL, 3),
        mk.line([foot, tip], ERROR, 3),
        mk.line([[5.3, 0.134], [5.3, 0.434], [5.6, 0.45]], INK, 1.2),
        mk.dots(other, DATA, 8),
        mk.label(panel, "column of ones", columns[0], nudge=(8, 0)),
        mk.label(panel, "column x", columns[1], nudge=(8, 0)),
        mk.label(panel, "y", tip, nudge=(10, 0)),
        mk.label(panel, "best Xθ", foot, MODEL, (0, 20)),
        mk.label(panel, "residuals", [5.6, 1.6], ERROR, (-8, 0)),
        mk.label(panel, "any other Xθ is further from y", [6.7, 1.9], nudge=(14, -6)),
    ]
    caption = (
        "Every choice of θ gives a prediction Xθ in the plane spanned by the columns of X. "
        "The closest one to y leaves residuals at a right angle to that plane."
    )
    return Scene({panel: []}, "Least squares as a projection", caption, height=300)


def curves(
    lines: dict[str, ArrayLike], x: ArrayLike, xlabel: str, ylabel: str, caption: str
) -> Scene:
    """Up to four named curves over the same x, with a logarithmic y axis."""
    across = vector(x, "x")
    values = {name: vector(ys, name) for name, ys in lines.items()}
    low, high = mk.padded(np.log10(np.concatenate(list(values.values()))), 0.12)
    limits = mk.padded(across, 0.03), (10**low, 10**high)
    panel = Panel((150, 12, 520, 258), *limits, xlabel, ylabel, ylog=True)
    names = Panel((670, 0, 320, 290), (0, 320), (290, 0), axes="")
    floor = 0.0
    colours = dict(zip(values, (GRADIENT, MODEL, ERROR, INK), strict=False))
    for name in sorted(values, key=lambda name: -values[name][-1]):
        points, colour = mk.xy(across, values[name]), colours[name]
        panel.still += [mk.line(points, colour, 2.5), mk.dots(points, colour, 7)]
        floor = max(panel.place(points[-1])[1], floor + 20)
        names.still.append(mk.label(names, name, [0, floor], colour, (4, 0)))
    return Scene({panel: [], names: []}, f"{ylabel} against {xlabel}", caption, height=320)


def weights(coef: ArrayLike, names: list[str], caption: str) -> Scene:
    """A bar for each weight."""
    values = vector(coef, "coef")
    rows, reach, height = np.arange(len(values)), 1.3 * np.abs(values).max(), 30 * len(values)
    limits = (len(values) - 0.5, -0.5)
    panel = Panel((300, 6, 520, height), (-reach, reach), limits, "weight", axes="x")
    margin = Panel((20, 6, 280, height), (0, 1), limits, axes="")
    panel.still += [
        mk.fill(mk.boxes(0, values, rows - 0.35, rows + 0.35), MODEL, 0.85),
        mk.line(mk.xy(0, limits), INK, 1),
    ]
    for row, (name, value) in enumerate(zip(names, values, strict=True)):
        margin.still.append(mk.label(margin, name, [1, row], nudge=(-6, 0)))
        side, words = (6 if value > 0 else -6, 0), f"{value:.2f}".replace("-", "−")
        panel.still.append(mk.label(panel, words, [value, row], nudge=side))
    return Scene({panel: [], margin: []}, "The weights", caption, height=height + 56)


def residuals(y: ArrayLike, y_pred: ArrayLike) -> Scene:
    """Predictions against the truth, residuals against predictions, and their histogram."""
    data = dataset(vector(y_pred, "y_pred"), y)
    name = (column_names(y) or ("y",))[0]
    rows, note = some_rows(len(data.y), MOST_DOTS)
    everywhere = data.X[:, 0] - data.y
    actual, predicted, errors = data.y[rows], data.X[rows, 0], everywhere[rows]
    both, spread = mk.padded([actual, predicted]), mk.padded([*errors, 0])
    counts, edges = np.histogram(everywhere, int(np.clip(np.sqrt(len(rows)), 5, 40)), spread)
    size, alpha = (4, 0.35) if len(rows) > 400 else (7, 0.6)
    left = Panel((70, 30, 250, 270), both, both, f"actual {name}", "predicted", "Predictions")
    middle = Panel((405, 30, 250, 270), mk.padded(predicted), spread, "predicted", "ŷ − y")
    right = Panel((740, 30, 245, 270), spread, (0, 1.08 * counts.max()), "ŷ − y", "rows")
    middle.title, right.title = "Residuals", "Their distribution"
    left.still += [
        mk.dots(mk.xy(actual, predicted), MODEL, size, alpha=alpha),
        mk.line(mk.xy(both, both), INK, 1.2, dashed=True),
    ]
    middle.still += [
        mk.dots(mk.xy(predicted, errors), ERROR, size, alpha=alpha),
        mk.line(mk.xy(middle.xlim, 0), INK, 1.2, dashed=True),
    ]
    right.still.append(mk.fill(mk.boxes(edges[:-1], edges[1:], 0, counts), ERROR, 0.7))
    caption = (
        "Perfect predictions would lie on the dashed lines. A curve, a funnel or a straight edge "
        "among the residuals is something that the model misses."
    ) + f" The scatters show {note}." * bool(note)
    return Scene({left: [], middle: [], right: []}, f"Residuals for {name}", caption)


def error_map(longitude: ArrayLike, latitude: ArrayLike, residual: ArrayLike) -> Scene:
    """California's districts, with those that are far off (in $100,000) picked out."""
    places = mk.xy(vector(longitude, "longitude"), vector(latitude, "latitude"))
    errors = vector(residual, "residual")
    cities = {"San Francisco": (-122.6, 37.6), "Los Angeles": (-118.6, 33.6)}
    panels: dict[Panel, list[Mark]] = {}
    for left, words, chosen, colour in (
        (110, "low", errors < -0.75, ERROR),
        (570, "high", errors > 0.75, MODEL),
    ):
        title = f"Predicted over $75,000 too {words}"
        panel = Panel((left, 30, 350, 310), (-127.5, -113.5), (32.3, 42.2), "longitude", "latitude")
        panel.title = title
        panel.still += [
            mk.dots(places, DATA, 3, alpha=0.3),
            mk.dots(places[chosen], colour, 5, alpha=0.6),
        ]
        for city, at in cities.items():
            panel.still.append(mk.label(panel, city, at, nudge=(-10, 8)))
        panels[panel] = []
    caption = (
        "Grey dots are districts. If the model missed nothing, the coloured ones would not cluster."
    )
    return Scene(panels, "Errors on the map", caption, height=390)
