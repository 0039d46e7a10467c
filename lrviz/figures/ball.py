"""Lesson 4: a ball on a parabola."""

from collections.abc import Callable

import numpy as np

from lrviz.figures.shared import panels
from lrviz.figures.shared.controls import Control, rate_slider, slider
from lrviz.figures.shared.description import Description
from lrviz.pictures import marks as mk
from lrviz.pictures.palette import BOWL, ERROR, GRADIENT, MODEL
from lrviz.pictures.scene import Handle, Panel, Scene
from lrviz.solvers.bowl import Bowl
from lrviz.solvers.inputs import Array, positive
from lrviz.solvers.steps import batch_steps

# e(w) = 10w² − 15.9w + 6.5 = 0.17975 + 10 (w − 0.795)²
PARABOLA = Bowl(np.sqrt([[10.0]]), np.array([0.795]), floor=0.17975, rank=1)
STEPS = 40


def height(w: Array) -> Array:
    return PARABOLA.mse(np.asarray(w)[..., None])


def slope(w: Array) -> Array:
    return 20 * w - 15.9


def ball(step: Callable[..., float] | None = None) -> Description:
    """Descent on e(w) = 10w² − 15.9w + 6.5. A `step(w, alpha, slope)` of yours runs beside it."""
    curve = Panel((76, 30, 500, 250), (-14, 15.6), (-150, 2100), "weight w", "loss e(w)")
    curve.title = "e(w) = 10w² − 15.9w + 6.5"
    across = np.linspace(*curve.xlim, 120)
    curve.still += [mk.line(mk.xy(across, height(across)), BOWL, 3)]
    loss = panels.loss_panel((680, 30, 309, 250), "step", STEPS, PARABOLA.floor, 1000)
    gauge = panels.rate_gauge(330, 0.001, 0.1, ("0.05: one step", "0.1: bounces for ever"))

    def draw(learning_rate: float, start: float) -> Scene:
        rate, first = positive(learning_rate, "learning_rate"), np.array([start])
        # Descending e at α is descending J = e/2 at 2α.
        with np.errstate(all="ignore"):
            w = np.append(first, batch_steps(PARABOLA, first, np.full(STEPS, 2 * rate)))
        w = w[np.abs(w) < 1e30]
        e, steps = height(w), np.arange(len(w))
        reach = np.minimum(3.5, 450 / np.maximum(np.abs(slope(w)), 1))[:, None] * [-1, 1]
        tangents = mk.xy(w[:, None] + reach, e[:, None] + slope(w)[:, None] * reach)
        spans = mk.one_at_a_time(len(w), 2)
        marks = {
            curve: [
                mk.line(tangents, GRADIENT, 3, spans=spans, glide=False),
                *mk.route(mk.xy(w, e), steps, MODEL),
                mk.dots([start, e[0]], MODEL, 8),
                mk.label(curve, "start", [start, e[0]], MODEL, (18 if start > 0 else -18, 10)),
            ],
            loss: mk.route(mk.xy(steps, e), steps, MODEL),
        }
        caption = f"α = {rate:g}: {_regime(rate, w)}"
        if step is None:  # the exercise comes first, and the gauge would give the lesson away
            marks[gauge] = panels.gauge_needle(gauge, rate, MODEL)
        else:
            theirs, trouble = panels.their_path(
                lambda at: step(float(at[0]), rate, slope), first, STEPS
            )
            v = theirs[:, 0]
            for panel, x in ((curve, v), (loss, np.arange(len(v)))):
                marks[panel] += mk.rival(mk.xy(x, height(v)), steps, ERROR)
            caption = f"α = {rate:g}. {trouble or panels.compare(v, w, height(v))}"
        readouts = [
            f"step {t}:  w = {at:.4g},  slope {tilt:.3g},  e = {value:.5g}"
            for t, (at, tilt, value) in enumerate(zip(w, slope(w).round(9), e, strict=True))
        ]
        handle = Handle(
            "the start", curve, [start, e[0]], MODEL, lambda w, _: {"start": round(w, 1)}
        )
        title = "Descent on a parabola"
        return Scene(
            marks, title, caption, 330 if step else 382, readouts, [handle], f"α = {rate:g}"
        )

    rates = {
        "too small": 0.001,
        "one step": 0.05,
        "zigzag": 0.09,
        "bounces": 0.1,
        "diverges": 0.105,
    }
    controls: dict[str, Control] = {
        "learning_rate": rate_slider(0.09 if step is None else 0.01, 0.001, 0.25, [0.095, 0.105]),
        "start": slider(11 if step is None else 7, -12, 14, 0.1, "start w"),
    }
    presets = {name: {"learning_rate": rate} for name, rate in rates.items()}
    return Description(draw, controls, {} if step else presets)


def _regime(rate: float, w: Array) -> str:
    factor = round(1 - 20 * rate, 12)
    each = f"Each step multiplies the distance to the minimum by {factor:g}.".replace("-", "−")
    if abs(w[0] - PARABOLA.bottom[0]) < 1e-12:
        return "it starts at the minimum, where the slope is zero, so it stays."
    if factor > 0:
        pace = "too slowly to arrive" if factor**STEPS > 0.01 else "and is close"
        return f"it creeps down one side, {pace} within {STEPS} steps. {each}"
    if factor == 0:
        return f"it lands on the minimum in one step. {each}"
    if factor > -1:
        return f"it overshoots, but converges, zigzagging from side to side. {each}"
    if factor == -1:
        return f"it bounces between two points for ever. {each}"
    gone = " and leaves the frame" if abs(w[-1]) > 16 else ""
    return f"it diverges{gone}, as each step overshoots by more than it gains. {each}"
