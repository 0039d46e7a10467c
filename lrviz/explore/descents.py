"""Lessons 5, 6, 8 and 9: gradient descent on any data, with sliders."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lrviz.explore import parts
from lrviz.explore.controls import Dragged, batch_slider, rate_slider, rounded, switch
from lrviz.explore.figure import Figure
from lrviz.explore.stage import Stage
from lrviz.maths.exact import solve
from lrviz.maths.inputs import Data, column_names, dataset, parameters, positive, whole
from lrviz.pictures.palette import BATCH
from lrviz.pictures.scene import Scene
from lrviz.pictures.stills import sample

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
) -> Figure:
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
        order = np.random.default_rng(whole(seed, "seed", 0)).permutation(len(train.y))
        cut = len(order) // 5
        train, held = _rows(train, order[cut:]), _rows(train, order[:cut])
    rows, note = sample(len(train.y), MOST_ROWS)
    train, m = _rows(train, rows), len(rows)
    epochs = (100 if m <= 30 else 10) if epochs is None else epochs
    theta, target = parameters(start, d), (column_names(y) or ("y",))[0]

    def stage(change: Callable[[Any], Any]) -> Stage:
        a, b = (data and replace(data, X=change(data.X)) for data in (train, held))
        assert a is not None
        return Stage(a, target, b, theta, whole(epochs, "epochs"), whole(seed, "seed", 0))

    scale = solve(train.X, train.y).standardize if standardize else np.asarray
    if standardize and d == 1:
        train = replace(train, names=(f"{train.names[0]}, standardised",))
    stages = [stage(scale)]
    if clip is not None:
        reach = positive(clip, "clip")
        stages.append(stage(lambda X: np.clip(scale(X), -reach, reach)))

    def draw(clip: bool = False, **values: Any) -> Scene:
        scene = stages[clip].draw(**values)
        scene.caption += f" It trains on {note}." * bool(note)
        return scene

    limit, mini = stages[0].bowl.limit, 32 if m > 1000 else max(min(8, m // 2), 1)
    gentle, brisk = stages[0].good_rate(1), stages[0].good_rate(mini)
    presets = {
        "SGD": {"batch_size": 1, "learning_rate": gentle},
        "mini-batch": {"batch_size": mini, "learning_rate": brisk},
        "batch": {"batch_size": m, "learning_rate": rounded(0.4 * limit)},
        **{name: {"batch_size": m, "learning_rate": a} for name, a in _rates(limit).items()},
    }
    rates = [preset["learning_rate"] for preset in presets.values()]
    controls = {
        "learning_rate": rate_slider(brisk, min(rates) / 10, 2 * limit, rates),
        "batch_size": batch_slider(mini, m),
        "decay": switch("decay α"),
    }
    if clip is not None:
        controls["clip"] = switch(f"clip at ±{clip:g}")
    if d == 1:
        controls["start"] = Dragged(value=tuple(theta))
    return Figure(draw, controls, presets)


def batch_descent(
    x: ArrayLike,
    y: ArrayLike,
    *,
    start: ArrayLike | None = None,
    steps: int = 100,
    step: Callable[..., Any] | None = None,
) -> Figure:
    """Batch descent on one feature, with the limit on α marked.

    A `step(x, y, w, b, alpha)` of yours, returning the new (w, b), runs beside it.
    """
    data = parts.one_feature(x, y)
    stage = Stage(data, "y", None, parameters(start, 1), whole(steps, "steps"), seed=0, unit="step")
    limit = stage.bowl.limit
    notes = f"1/λmax = {limit / 2:.3g}", f"limit 2/λmax = {limit:.3g}"
    gauge = parts.rate_gauge(334, rounded(limit / 100, 1), limit, notes)

    def draw(learning_rate: float, start: Any) -> Scene:
        scene = stage.draw(learning_rate, stage.m, start, step=step)
        if step:  # the exercise comes first, and the gauge would give the lesson away
            return scene
        scene.marks[gauge] = parts.gauge_needle(gauge, learning_rate, BATCH)
        return replace(scene, height=386)

    rates = {"smooth": rounded(0.45 * limit), **_rates(limit)}
    close = [rounded(share * limit) for share in (0.93, 0.97, 1.04)]
    first = rates["zigzag" if step is None else "smooth"]
    controls = {
        "learning_rate": rate_slider(first, *gauge.xlim, [*rates.values(), *close]),
        "start": Dragged(value=tuple(stage.start)),
    }
    presets = {
        name: {"learning_rate": rates[name]} for name in sorted(rates, key=rates.__getitem__)
    }
    return Figure(draw, controls, None if step else presets)


def _rates(limit: float) -> dict[str, float]:
    shares = {"too small": 0.02, "zigzag": 0.89, "diverges": 1.06}
    return {name: rounded(share * limit) for name, share in shares.items()}


def _rows(data: Data, rows: np.ndarray) -> Data:
    return replace(data, X=data.X[rows], y=data.y[rows])
