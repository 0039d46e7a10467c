"""Every live figure. Each function returns a Figure, which shows itself in a notebook."""

from lrviz.explore.ball import ball
from lrviz.explore.by_hand import fit_by_hand, normal_equation, squares, stray_point
from lrviz.explore.descents import batch_descent, descent
from lrviz.explore.figure import Figure
from lrviz.explore.gradients import fan, slices
from lrviz.explore.race import race
from lrviz.explore.ravines import collinearity, scaling
from lrviz.explore.workbench import your_data

__all__ = [
    "Figure",
    "ball",
    "batch_descent",
    "collinearity",
    "descent",
    "fan",
    "fit_by_hand",
    "normal_equation",
    "race",
    "scaling",
    "slices",
    "squares",
    "stray_point",
    "your_data",
]
