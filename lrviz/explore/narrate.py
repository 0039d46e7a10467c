"""Say in words what a run did."""

from lrviz.maths.descent import judge, working_rate
from lrviz.maths.walk import Walk


def narrate(walk: Walk, rate: float, decay: float) -> str:
    bowl, batch = walk.bowl, walk.size == walk.m
    if judge(walk, rate, decay) == "diverged":
        cause = "a batch can overshoot by more than it gains"
        if batch:
            cause = f"α is past the limit of {bowl.limit:.3g}, so each swing is wider than the last"
        return f"it diverges, because {cause}. A rate of {working_rate(walk):.2g} is safe."

    _, _, losses = walk.trail()
    start = losses[0] - bowl.floor
    near = walk.excess <= max(0.01 * bowl.floor, 1e-9 * start)
    # What is left of the error in the flattest direction, had there been no noise.
    pace = sum(rate / (1 + decay * epoch) for epoch in range(walk.epoch))
    arrived = pace * walk.per_epoch * bowl.flattest > 3
    ending = (
        f"MSE {losses[-1]:.4g} after {walk.step:,} steps; the lowest possible is {bowl.floor:.4g}."
    )
    if batch and rate >= bowl.limit * (1 - 1e-12) and not decay:
        story = "it is at the limit, and bounces for ever"
    elif batch and rate > bowl.limit / 2:
        story = "it overshoots, but converges" if near else "it zigzags, but is converging"
    elif not batch and losses.max() > 10 * walk.scale:
        story = "some batches throw it far off course" + ", though it finds its way back" * near
    elif not batch and arrived:
        story = (
            "the shrinking rate calms the jitter"
            if decay
            else "it reaches the bottom, then jitters "
            + ("a little" if near else "in a noise ball")
        )
    elif near:
        story = (
            "it slides smoothly down and converges" if batch else "it wanders down to the bottom"
        )
    elif bowl.condition > 1000:
        story = "it crawls along a narrow ravine, which standardising the features may widen"
    else:
        story = "it heads downhill, but too slowly to arrive"
    return f"{story}. {ending}"
