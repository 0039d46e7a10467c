import numpy as np
import pytest
from numpy.testing import assert_allclose
from scene_reading import assert_contours, assert_says, cross, descend, marks, path

from lrviz.figures import collinearity
from lrviz.pictures.palette import GRADIENT, INK

TRUTH = np.array([1.8, 0.2])


def test_every_stop_short_of_copies():
    figure = collinearity()
    for r in figure.controls["correlation"].stops[:-1]:
        scene = figure.scene(correlation=r)
        X, fits = marks(scene, 0, "dots")[0].points, marks(scene, 1, "dots", GRADIENT)[0].points
        assert_allclose(np.cov(X.T, bias=True), [[1, r], [r, 1]], atol=1e-12)
        thetas = descend(X, X @ TRUTH, [0, 0], 0.5 / (1 + r), 60)
        assert_allclose(path(scene, 1), thetas, atol=1e-12)
        assert_allclose(cross(scene, 1), TRUTH)
        assert_contours(scene, 1, lambda *w, X=X: 1 + np.mean((X @ (w - TRUTH)) ** 2))
        weight, predictions = fits[:, 0].std(), np.sqrt((X @ fits.T).var(axis=1).mean())
        # What theory gives for 40 rows and noise of variance 1.
        assert weight == pytest.approx((40 * (1 - r**2)) ** -0.5, rel=0.15)
        assert predictions == pytest.approx((2 / 40) ** 0.5, rel=0.15)
        assert_allclose(fits.mean(axis=0), TRUTH, atol=weight / 3)
        left = np.hypot(*thetas[-1] - TRUTH)
        assert_says(scene.caption, r, (1 + r) / (1 - r), weight, predictions, 60, left)
        for colour, spread in (GRADIENT, weight), (INK, predictions):
            assert_allclose(marks(scene, 2, "dots", colour)[0].points, [[r, spread]])
            assert np.interp(r, *marks(scene, 2, "line", colour)[0].points.T) == pytest.approx(
                spread
            )


def test_the_presets():
    figure = collinearity()
    for name, r in ("unrelated", 0), ("nearly copies", 0.99), ("exact copies", 1):
        scene = figure.scene(**figure.preset(name))
        assert np.corrcoef(marks(scene, 0, "dots")[0].points.T)[0, 1] == pytest.approx(r)
    assert_allclose(marks(scene, 1, "line", GRADIENT)[0].points.sum(axis=1), TRUTH.sum())
    assert_says(scene.caption, 1, TRUTH.sum(), *path(scene, 1)[-1])
    assert_allclose(path(scene, 1)[-1], [1, 1])
