import numpy as np
import pytest
from numpy.testing import assert_allclose
from scene_reading import X, Y, assert_says, best_line, marks, sweep
from scipy.optimize import linprog

from lrviz.figures import stray_point
from lrviz.pictures.palette import ERROR, GRADIENT, MODEL


def test_every_stop():
    figure = stray_point()
    for values in sweep(figure):
        scene, y = figure.scene(**values), np.where(X == 4.1, values["height"], Y)
        squared, absolute = (
            np.polyfit(*marks(scene, 0, "line", colour)[0].points.T, 1)
            for colour in (MODEL, GRADIENT)
        )
        assert_allclose(squared[::-1], best_line(X, y), atol=1e-9)
        # Least absolute error as a linear programme: each residual is one excess less another.
        equations = np.c_[X, np.ones(6), np.eye(6), -np.eye(6)]
        bounds = [(None, None)] * 2 + [(0, None)] * 12
        least = linprog([0, 0] + [1] * 12, A_eq=equations, b_eq=y, bounds=bounds).fun
        assert np.abs(np.polyval(absolute, X) - y).sum() == pytest.approx(least)
        names = [marks(scene, 0, "text", colour)[0].text for colour in (MODEL, GRADIENT)]
        assert names == ["least squared error", "least absolute error"]
        assert_says(scene.caption, values["height"], squared[0], absolute[0])
        assert_allclose(marks(scene, 0, "dots", ERROR)[0].points, [[4.1, values["height"]]])


def test_a_drag_stays_on_the_slider():
    (handle,) = stray_point().scene().handles
    assert [handle.move(0, y)["height"] for y in (0, 5.234, 10)] == [0.3, 5.2, 9.7]
