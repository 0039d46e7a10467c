from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scene_reading import (
    SAMPLES,
    X,
    Y,
    assert_says,
    best_line,
    inside,
    marks,
    mse,
    numbers,
    shapes,
    sweep,
)

from lrviz.figures import fit_by_hand, squares
from lrviz.pictures.palette import DATA, ERROR, MODEL


def exact(value):
    return Fraction(f"{value:.13g}")


@pytest.mark.parametrize("name", SAMPLES)
def test_every_stop(name):
    x, y = SAMPLES[name]
    figure = fit_by_hand(x, y)
    for values in sweep(figure):
        scene, w, b = figure.scene(**values), values["w"], values["b"]
        misses = np.array(
            [exact(w) * exact(u) + exact(b) - exact(v) for u, v in zip(x, y, strict=True)]
        )
        sides, worst = scene.caption.split(". ")[:2]
        ties = [sum(misses == 0)] if 0 in misses else []
        assert list(map(int, numbers(sides))) == [sum(misses > 0), len(x), sum(misses < 0), *ties]
        at = np.abs(x - float(numbers(worst)[1])).argmin()
        assert abs(misses[at]) == abs(misses).max()
        assert_says(worst, float(abs(misses[at])), x[at])
        assert_says(next(iter(scene.marks)).title, w, b)
        strokes = shapes(marks(scene, 0, "line", ERROR)[0])
        assert_allclose(strokes, np.transpose([[x, y], [x, w * x + b]], (2, 0, 1)))
        across, up = marks(scene, 0, "line", MODEL)[0].points.T
        assert_allclose(up, w * across + b)


def test_a_point_on_the_line_is_neither_above_nor_below():
    assert fit_by_hand().values() == {"w": 0.1, "b": 2.5}
    caption = fit_by_hand().scene(w=0.5, b=0.8).caption
    assert "above 2 of the 6 points, below 3 and through 1." in caption
    assert "every point" in fit_by_hand([1, 2, 3], [0.3, 0.4, 0.5]).scene(w=0.1, b=0.2).caption


@pytest.mark.parametrize("make", [fit_by_hand, squares])
@pytest.mark.parametrize("name", SAMPLES)
def test_the_axes_and_sliders_suit_the_data(make, name):
    x, y = SAMPLES[name]
    figure, best = make(x, y), best_line(x, y)
    scene, first = figure.scene(), figure.values()
    panel = next(iter(scene.marks))
    assert_allclose(marks(scene, 0, "dots", DATA)[0].points, np.c_[x, y])
    assert inside(panel, np.c_[x, y]) and inside(panel, np.c_[x, first["w"] * x + first["b"]])
    assert np.ptp(x) > np.ptp(panel.xlim) / 3 and np.ptp(y) > np.ptp(panel.ylim) / 3
    b, w = (figure.controls[key].nearest(value) for key, value in zip("bw", best, strict=True))
    assert mse(x, y, b, w) < 1.05 * mse(x, y, *best) < mse(x, y, first["b"], first["w"]) / 2
    assert all(50 < len(figure.controls[key].stops) < 156 for key in "bw")
    assert ("Subtract 2000 from x" in scene.caption) == (name == "years")


@pytest.mark.parametrize("name", SAMPLES)
def test_a_handle_takes_the_line_with_it(name):
    x, y = SAMPLES[name]
    figure, rise = fit_by_hand(x, y), np.ptp(y) / 4
    before = figure.scene().handles
    for index, shifts in enumerate([(rise, rise), (0, rise)]):
        moved = before[index].move(*before[index].at + np.array([0, rise]))
        for old, new, shift in zip(before, figure.scene(**moved).handles, shifts, strict=True):
            assert new.at[1] - old.at[1] == pytest.approx(shift, abs=rise / 10)


@pytest.mark.parametrize("make", [fit_by_hand, squares])
def test_awkward_data_is_drawn_or_refused(make):
    for x, y in ([3, 3, 3], [1, 2, 4]), ([1, 2], [0, 0]), ([0, 0], [0, 0]), (X + 1e9, Y * 1e-20):
        figure = make(x, y)
        assert inside(next(iter(figure.scene().marks)), np.c_[x, y])
        assert "nan" not in figure.scene().caption
    panel = next(iter(make(pd.Series(X, name="hours"), pd.Series(Y, name="gain")).scene().marks))
    assert (panel.xlabel, panel.ylabel) == ("hours", "gain")
    for x, y in (range(51), range(51)), ([1], [1]), (np.c_[X, X], Y):
        with pytest.raises(ValueError, match="one feature and 2 to 50 rows"):
            make(x, y)
    with pytest.raises(ValueError, match="both x and y"):
        make(X)
