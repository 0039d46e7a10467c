"""Lessons 6, 8 and 9: gradient descent on any data."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lrviz.figures.shared.controls import (
    Control,
    Dragged,
    Switch,
    batch_slider,
    rate_slider,
    rounded,
)
from lrviz.figures.shared.description import Description
from lrviz.figures.shared.three_panels import ThreePanels, named_rates
from lrviz.pictures.scene import Scene
from lrviz.solvers.exact import solve
from lrviz.solvers.inputs import Data, column_names, dataset, parameters, positive, whole_number
from lrviz.solvers.rows import some_rows, split

MOST_ROWS, MOST_FEATURES = 20_000, 200  # past the first it samples; past the second it refuses


def descent(
    X: ArrayLike,
    y: ArrayLike,
    *,
    held_out: tuple[ArrayLike, ArrayLike] | None = None,
    standardize: bool = False,
    clip: float | None = None,
    epochs: int | None = None,
    start: ArrayLike | None = None,
    seed: int = 0,
) -> Description:
    """Descent with sliders for the learning rate and the batch size.

    With several features and no `held_out` pair (X, y), a fifth of the rows is held out.
    `standardize` uses the training rows' statistics. `clip` adds a switch that limits every
    feature to ±clip.
    """
    train = dataset(X, y)
    d = len(train.names)
    if len(train.y) < 2 or d > MOST_FEATURES:
        raise ValueError(
            f"The figure takes 2 or more rows and up to {MOST_FEATURES} features, "
            f"but X has {len(train.y):,} and {d:,}."
        )
    held = None if held_out is None else dataset(*held_out)
    if held and (
        len(held.names) != d or (held.named and train.named and held.names != train.names)
    ):
        raise ValueError("held_out must have the same columns as X, in the same order.")
    if held is None and d > 1 and len(train.y) >= 10:
        train, held = (_rows(train, rows) for rows in split(len(train.y)))
    rows, note = some_rows(len(train.y), MOST_ROWS)
    train, m = _rows(train, rows), len(rows)
    epochs = (100 if m <= 30 else 10) if epochs is None else epochs
    theta, target = parameters(start, d), (column_names(y) or ("y",))[0]

    def three(change: Callable[[Any], Any]) -> ThreePanels:
        a, b = (data and replace(data, X=change(data.X)) for data in (train, held))
        assert a is not None
        return ThreePanels(
            a, target, b, theta, whole_number(epochs, "epochs"), whole_number(seed, "seed", 0)
        )

    scale = solve(train.X, train.y).standardize if standardize else np.asarray
    if standardize and d == 1:
        train = replace(train, names=(f"{train.names[0]}, standardised",))
    variants = [three(scale)]
    if clip is not None:
        reach = positive(clip, "clip")
        variants.append(three(lambda X: np.clip(scale(X), -reach, reach)))

    def draw(clip: bool = False, **values: Any) -> Scene:
        scene = variants[clip].draw(**values)
        scene.caption += f" It trains on {note}." * bool(note)
        return scene

    limit, mini = variants[0].bowl.limit, 32 if m > 1000 else max(min(8, m // 2), 1)
    gentle, brisk = variants[0].good_rate(1), variants[0].good_rate(mini)
    presets = {
        "SGD": {"batch_size": 1, "learning_rate": gentle},
        "mini-batch": {"batch_size": mini, "learning_rate": brisk},
        "batch": {"batch_size": m, "learning_rate": rounded(0.4 * limit)},
        **{name: {"batch_size": m, "learning_rate": a} for name, a in named_rates(limit).items()},
    }
    rates = [preset["learning_rate"] for preset in presets.values()]
    controls: dict[str, Control] = {
        "learning_rate": rate_slider(brisk, min(rates) / 10, 2 * limit, rates),
        "batch_size": batch_slider(mini, m),
        "decay": Switch("decay α"),
    }
    if clip is not None:
        controls["clip"] = Switch(f"clip at ±{clip:g}")
    if d == 1:
        controls["start"] = Dragged(value=tuple(theta))
    return Description(draw, controls, presets)


def _rows(data: Data, rows: np.ndarray) -> Data:
    return replace(data, X=data.X[rows], y=data.y[rows])
