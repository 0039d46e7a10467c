"""The three linked panels of a descent: the model on its data, the path, and the loss."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lrviz.figures.shared import panels
from lrviz.figures.shared.controls import rounded
from lrviz.pictures import marks as mk
from lrviz.pictures import palette
from lrviz.pictures.palette import DATA, ERROR, INK
from lrviz.pictures.scene import Mark, Panel, Scene
from lrviz.solvers.bowl import Bowl
from lrviz.solvers.exact import solve
from lrviz.solvers.inputs import Array, Data, Indices, positive, whole_number
from lrviz.solvers.judge import judge
from lrviz.solvers.rows import some_rows
from lrviz.solvers.stepper import Stepper
from lrviz.solvers.steps import batches_of

DECAY = 1.0  # with the switch on, the rate in epoch e is α / (1 + e)


@dataclass
class ThreePanels:
    data: Data
    target: str
    held_out: Data | None
    start: Array
    epochs: int
    seed: int
    unit: str = "epoch"

    def __post_init__(self) -> None:
        X, y = self.data.X, self.data.y
        self.m, self.flat = len(y), X.shape[1] == 1
        self.bowl = solve(X, y).bowl()
        self.held_bowl = self.held_out and solve(self.held_out.X, self.held_out.y).bowl()
        self.rows, note = some_rows(self.m, 1000 if self.flat else 150)
        if self.flat:
            self._set_line_panels(note)
        else:
            self._set_plane_panels(note)
        self.valley.still += mk.cross(self.valley, self.project(self.bowl.bottom))
        floor, first = self.bowl.floor, float(self.bowl.mse(self.start))
        self.loss = panels.loss_panel(panels.RIGHT, self.unit, self.epochs, floor, first)

    def _set_line_panels(self, note: str) -> None:
        x, y = self.data.X[self.rows, 0], self.data.y[self.rows]
        b, w = self.start
        limits = mk.padded(x), mk.padded([*y, b + w * x.mean()], 0.12)
        names = self.data.names[0], self.target
        self.model = Panel(panels.LEFT, *limits, *names, note or "Data and line")
        many = len(x) > 30
        self.model.still.append(mk.dots(mk.xy(x, y), DATA, 5 if many else 11, alpha=1 - 0.4 * many))
        labels = "bias b", "weight w", "Path on the contours"
        self.valley = panels.bowl_panel(panels.MIDDLE, self.bowl, self.start, labels)

    def _set_plane_panels(self, note: str) -> None:
        y = self.data.y[self.rows]
        limits = mk.padded(y, 0.2)
        names = f"actual {self.target}", "predicted"
        self.model = Panel(panels.LEFT, limits, limits, *names, note or "Predictions")
        self.model.still.append(mk.line(mk.xy(limits, limits), INK, 1, dashed=True))
        curvatures, directions = self.bowl.principal
        chosen = [max(self.bowl.rank - 1, 1), 0]
        # Each direction's sign is arbitrary; fixing it gives every machine the same picture.
        plane = directions[chosen]
        self._plane = plane * np.where(plane @ (self.start - self.bowl.bottom) > 0, -1, 1)[:, None]
        cut = Bowl(np.diag(np.sqrt(curvatures[chosen])), np.zeros(2), self.bowl.floor, rank=2)
        labels = "flattest direction", "steepest direction", "Slice through the minimum"
        self.valley = panels.bowl_panel(panels.MIDDLE, cut, self.project(self.start), labels)
        words = f"path's shadow in 2 of {len(self.start)} dimensions"
        corner = self.valley.xlim[0], self.valley.ylim[1]
        self.valley.still.append(mk.label(self.valley, words, corner, INK, (1, 10), 12))

    def project(self, path: Array) -> Array:
        return path if self.flat else (path - self.bowl.bottom) @ self._plane.T

    def stepper(self, size: int, start: Array | None = None) -> Stepper:
        theta = self.start if start is None else start
        return Stepper(self.data.X, self.data.y, self.bowl, theta, min(size, self.m), self.seed)

    def good_rate(self, size: int) -> float:
        """A rate for batches of this size that makes a telling first picture."""
        safe = self.stepper(size).safe_rate()
        if self.flat:
            return rounded(min(safe, self.bowl.limit / (20 if size == 1 else 12)), 1)

        def typical_loss(rate: float) -> float:
            stepper = self.stepper(size)
            stepper.advance(self.epochs, rate, 0)
            losses = stepper.trail()[2]
            return float(losses[len(losses) // 2 :].mean())

        trials = [rounded(safe * times, 1) for times in (0.03, 0.1, 0.3, 1, 3, 10)]
        return min(trials, key=typical_loss)

    def draw(
        self,
        learning_rate: float,
        batch_size: int,
        start: Any = None,
        decay: bool = False,
        step: Callable[..., Any] | None = None,
    ) -> Scene:
        rate = positive(learning_rate, "learning_rate")
        theta = self.start if start is None else np.array(start, float)
        stepper = self.stepper(whole_number(batch_size, "batch_size"), theta)
        stepper.advance(self.epochs, rate, DECAY * decay)
        steps, path, losses = stepper.trail()
        visited = panels.frames(len(path) - 1, 200 if self.flat else 100)
        kept = panels.outline(losses, visited)
        reached, times = np.searchsorted(kept, visited), steps[kept] / stepper.per_epoch
        trace = panels.until_gone(self.valley, self.project(path[kept]))
        name, colour = palette.method(stepper.size, self.m)
        marks = {
            self.model: self._model_marks(path[visited], steps[visited], stepper.size, colour),
            self.valley: mk.route(trace, reached, colour),
            self.loss: mk.route(mk.xy(times, losses[kept]), reached, colour, beads=False),
        }
        origin = self.project(theta)
        marks[self.valley] += [
            mk.dots(origin, colour, 8),
            mk.label(self.valley, "start", origin, INK, (0, 24)),
        ]
        readouts = [
            f"step {t:,}:  MSE {loss:.4g}"
            for t, loss in zip(steps[visited].tolist(), losses[visited].tolist(), strict=True)
        ]
        if self.held_bowl:
            held = self.held_bowl.mse(path[kept])
            marks[self.loss] += mk.rival(mk.xy(times, held), reached, INK)[:1]
            right, top = self.loss.xlim[1], self.loss.ylim[1]
            marks[self.loss] += [
                mk.label(self.loss, "training", [right, top], colour, (-1, 28), 14),
                mk.label(self.loss, "held-out (dashed)", [right, top], INK, (-1, 46), 14),
            ]
            readouts = [
                f"{a}, held-out {b:.4g}" for a, b in zip(readouts, held[reached], strict=True)
            ]

        settings = f"α = {rate:g}" + f", B = {stepper.size:,}" * (self.unit == "epoch")
        story = judge(stepper, rate, DECAY * decay).caption
        caption = f"{name.capitalize()} descent, {settings}: {story}"
        if step is not None:
            x, y = self.data.X[:, 0], self.data.y

            def move(at: Array) -> Any:
                after = step(x.copy(), y.copy(), at[1], at[0], rate)
                return after if after is None or after is ... else after[::-1]

            theirs, trouble = panels.their_path(move, theta, self.epochs)
            heights = self.bowl.mse(theirs)
            marks[self.valley] += mk.rival(theirs, visited, ERROR)
            marks[self.loss] += mk.rival(mk.xy(np.arange(len(theirs)), heights), visited, ERROR)
            caption = f"{settings}. {trouble or panels.compare(theirs, path, heights)}"
        handle = panels.parameter_handle(self.valley, origin, colour, lambda *at: {"start": at})
        return Scene(
            marks, "Gradient descent", caption, 335, readouts, [handle] * self.flat, settings
        )

    def _model_marks(self, thetas: Array, steps: Indices, size: int, colour: str) -> list[Mark]:
        """The model in each frame, and for small batches the rows that made the latest step."""
        X, y, count = self.data.X[self.rows], self.data.y[self.rows], len(thetas)
        if not self.flat:
            predicted = thetas[:, :1] + thetas[:, 1:] @ X.T
            spans = mk.one_at_a_time(count, len(y))
            return [mk.dots(mk.xy(y, predicted), colour, 6, alpha=0.6, spans=spans)]
        lines = mk.model_lines(self.model, thetas)
        early = [t for t in (0, 1, 2, 3, 5, 8, 13, 21) if t < count]
        so_far = 3 * np.searchsorted(early, np.arange(count))
        traces = np.column_stack([0 * so_far, so_far])
        marks = [
            mk.line(mk.strokes(lines[early]), colour, 1, alpha=0.45, spans=traces, glide=False),
            mk.line(lines, colour, 3, spans=mk.one_at_a_time(count, 2)),
        ]
        if size < self.m == len(y):
            batches = batches_of(self.m, size, self.epochs, np.random.default_rng(self.seed))
            points = np.vstack([mk.xy(X[:, 0], y), [np.nan, np.nan]])
            lit = points[np.where(steps[:, None] > 0, batches[steps - 1], self.m)]
            spans, dot = mk.one_at_a_time(count, size), float(np.clip(16 / size**0.2, 6, 13))
            marks.append(mk.dots(lit, colour, dot, spans=spans, glide=False))
        return marks


def named_rates(limit: float) -> dict[str, float]:
    shares = {"too small": 0.02, "zigzag": 0.89, "diverges": 1.06}
    return {name: rounded(share * limit) for name, share in shares.items()}
