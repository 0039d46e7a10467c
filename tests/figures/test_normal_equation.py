import numpy as np
import pytest
from numpy.testing import assert_allclose
from scene_reading import X, Y, assert_says, best_line, marks, shapes, texts

from lrviz.figures import normal_equation
from lrviz.pictures.palette import MODEL


def test_the_sums_and_the_line_follow_the_points():
    figure, rng = normal_equation(), np.random.default_rng(0)
    nearly = figure.preset("nearly stacked")["points"]
    assert 0 < np.ptp(nearly, axis=0)[0] < 0.2
    for points in [np.c_[X, Y], nearly, *rng.uniform(-0.5, 5, (40, 6, 2)).round(1)]:
        scene, (x, y) = figure.scene(points=points), np.transpose(points)
        b, w = best_line(x, y)
        gram, det = (6, x.sum(), x.sum(), x @ x), 6 * x @ x - x.sum() ** 2
        assert_says(" ".join(texts(scene, 1)), *gram, y.sum(), x @ y, det, b, w)
        assert_says(scene.caption, w, b)
        across, up = shapes(marks(scene, 0, "line", MODEL)[0])[0].T
        assert_allclose(up, w * across + b)


@pytest.mark.parametrize(("dropped", "x"), [(-0.04, 0), (-0.3, -0.3), (3.02, 3)])
def test_stacked_points_have_many_best_lines(dropped, x):
    figure = normal_equation()
    values = figure.values()
    for index, y in enumerate(Y):
        values = figure.scene(**values).handles[index].move(dropped, y)
    scene = figure.scene(**values)
    assert_says(scene.caption, x, x, x, Y.mean())
    lines = shapes(marks(scene, 0, "line", MODEL)[0])
    assert_allclose([np.interp(x, *line.T) for line in lines], [Y.mean()] * 7)
    assert texts(scene, 1)[-2:] == ["?", "?"]
    assert "No single answer" in figure.scene(**figure.preset("stacked at one x")).caption
