import numpy as np
import pytest
from numpy.testing import assert_allclose
from scene_reading import SAMPLES, assert_says, best_line, inside, marks, mse, shapes, texts

from lrviz.figures import slices
from lrviz.pictures.palette import BOWL, GRADIENT, MODEL


@pytest.mark.parametrize("name", SAMPLES)
def test_the_slopes_and_the_arrow_are_the_gradient(name):
    x, y = SAMPLES[name]
    figure = slices(x, y)
    valley, *cuts = figure.scene().marks
    spots = np.random.default_rng(0).uniform(*np.transpose([valley.xlim, valley.ylim]), (20, 2))
    for at in [np.array(figure.values()["theta"]), *spots]:
        scene, residuals = figure.scene(theta=at), at[0] + at[1] * x - y
        gradient = np.array([residuals.mean(), (residuals * x).mean()])
        assert_says(scene.caption, *gradient)
        tail, tip = shapes(marks(scene, 0, "line", GRADIENT)[0])[0, :2]
        assert_allclose(tail, at)
        assert_allclose((tip - at) / np.hypot(*tip - at), gradient / np.hypot(*gradient), atol=1e-6)
        ring = shapes(marks(scene, 0, "line", MODEL)[-1])[0]
        assert mse(x, y, *ring[24]) == pytest.approx(mse(x, y, *at)) or mse(
            x, y, *ring[0]
        ) == pytest.approx(mse(x, y, *at))
        square = np.isclose(*np.abs(valley.place(at + np.ptp(valley.ylim)) - valley.place(at)))
        assert ("different scales" not in scene.caption) == square
        for j, cut in enumerate(cuts):
            along, heights = marks(scene, j + 1, "line", BOWL)[0].points[::10].T
            lines = [(value, at[1]) if j == 0 else (at[0], value) for value in along]
            assert_allclose(heights, [mse(x, y, *line) / 2 for line in lines])
            dot, tangent = (
                marks(scene, j + 1, "dots", MODEL)[0],
                marks(scene, j + 1, "line", GRADIENT)[0],
            )
            assert_allclose(
                [dot.points[0], tangent.points.mean(axis=0)], [[at[j], mse(x, y, *at) / 2]] * 2
            )
            run, rise = tangent.points[1] - tangent.points[0]
            assert rise / run == pytest.approx(gradient[j])
            assert_says(texts(scene, j + 1)[0], gradient[j])
            assert inside(cut, dot.points)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_hand_can_find_the_minimum_in_any_units(name):
    figure = slices(*SAMPLES[name])
    (handle,) = figure.scene().handles
    spot = handle.panel.place(best_line(*SAMPLES[name]))
    for pixels, found in (1, True), (4, False):
        moved = handle.move(*handle.panel.locate(spot + pixels))
        assert ("this is the minimum" in figure.scene(**moved).caption) == found
