"""Say in words what a run did."""

import numpy as np

from lrviz.solvers.descent import judge, working_rate
from lrviz.solvers.inputs import Array
from lrviz.solvers.stepper import Stepper

RAVINE = "it crawls along a narrow ravine, which standardising the features may widen"
SLOW = "it heads downhill, but too slowly to arrive"


def narrate(stepper: Stepper, losses: Array, rate: float, decay: float) -> str:
    bowl, batch = stepper.bowl, stepper.size == stepper.m
    if judge(stepper, rate, decay) == "diverged":
        cause = f"a step on one {'row' if stepper.size == 1 else 'batch'} can overshoot wildly"
        if batch:
            cause = f"α is past the limit of {bowl.limit:.3g}, so each swing is wider than the last"
        return f"it diverges, because {cause}. A rate of {working_rate(stepper):.2g} is safe."

    # A noisy run's last step is luck, so it is judged by its last third.
    late = losses[-1:] if batch else losses[2 * len(losses) // 3 :]
    near = bool(late.mean() - bowl.floor <= max(0.01 * bowl.floor, 1e-9 * losses[0]))
    rates = rate / (1 + decay * np.arange(stepper.epoch))
    short = RAVINE if bowl.condition > 1000 else SLOW
    if not batch:
        story = _noisy_story(stepper, losses, rates, near) or short
        ending = f"Late in the run its MSE averages {late.mean():.4g}"
    else:
        story = _smooth_story(rates / bowl.limit, near) or short
        ending = f"After {stepper.step:,} steps its MSE is {losses[-1]:.4g}"
    return f"{story}. {ending}; the lowest possible is {bowl.floor:.4g}."


def _smooth_story(shares: Array, near: bool) -> str:
    """`shares` are the rates of successive steps, as shares of the limit."""
    if shares[-1] >= 1 - 1e-12:
        return "it is at the limit, and bounces for ever"
    if shares[0] > 1:
        return "it starts past the limit, until decay brings α back under it"
    if shares[-1] > 0.5:
        return "it overshoots, but converges" if near else "it zigzags, but is converging"
    return "it slides down and converges" * near


def _noisy_story(stepper: Stepper, losses: Array, rates: Array, near: bool) -> str:
    # Noise aside, the flattest direction has shrunk by a factor of e to this power.
    arrived = rates.sum() * stepper.per_epoch * stepper.bowl.flattest > 3
    if (
        len(stepper.theta) > 2
        and (losses > 5 * np.minimum.accumulate(losses) + 0.2 * losses[0]).any()
    ):
        return "its loss leaps whenever an extreme row throws it off course"
    if arrived and rates[-1] < rates[0]:
        return "it reaches the bottom, and the shrinking rate calms its jitter"
    if near:
        return "it wanders down to the bottom, and jitters only a little"
    return "it reaches the bottom, then wanders in a noise ball" * bool(arrived)
