"""least_squares against exact fractions, scikit-learn, and inputs that go wrong elsewhere."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression

import lrviz


def rational_theta(X, y, intercept=True):
    """The normal equation by Gauss-Jordan elimination, with no rounding at all."""
    rows = [[Fraction(1)] * intercept + list(map(Fraction, row)) for row in np.c_[X, y].tolist()]
    n = len(rows[0]) - 1
    system = [[sum(row[i] * row[j] for row in rows) for j in range(n + 1)] for i in range(n)]
    for i in range(n):
        system[i] = [value / system[i][i] for value in system[i]]
        for k in set(range(n)) - {i}:
            system[k] = [a - system[k][i] * b for a, b in zip(system[k], system[i], strict=True)]
    exact = [row[-1] for row in system]
    predictions = [float(sum(a * b for a, b in zip(row, exact, strict=False))) for row in rows]
    return np.array(exact, float), np.array(predictions)


def theta(fit):
    return np.r_[fit.intercept, fit.coef]


def test_the_six_points():
    fit = lrviz.least_squares(*lrviz.datasets.six_points())
    assert_allclose(theta(fit), [411 / 710, 224 / 355])
    assert (fit.rank, fit.message) == (2, "")


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("shape", [(5, 1), (60, 7), (5000, 30)])
def test_agrees_with_scikit_learn(shape, intercept):
    rng = np.random.default_rng(shape)
    X, y = rng.normal(2, 1, shape), rng.normal(size=shape[0])
    fit, peer = lrviz.least_squares(X, y, intercept), LinearRegression(fit_intercept=intercept)
    peer.fit(X, y)
    assert_allclose(theta(fit), np.r_[peer.intercept_, peer.coef_], rtol=1e-8, atol=1e-12)
    assert fit.rank == shape[1] + intercept


@pytest.mark.parametrize("seed", range(25))
def test_shifts_scales_and_row_order_leave_the_predictions_alone(seed):
    rng = np.random.default_rng(seed)
    m, d = rng.integers(8, 20), rng.integers(1, 5)
    X, y = rng.integers(-50, 50, (m, d)), rng.integers(-50, 50, m)
    _, exact = rational_theta(X, y)
    # Whole shifts and powers of two, so that the changed data are exact too.
    changed = (X + rng.integers(-(10**12), 10**12, d)) * 2.0 ** rng.integers(-200, 200, d)
    order = rng.permutation(m)
    assert_allclose(
        lrviz.least_squares(changed[order], y[order]).predict(changed), exact, atol=1e-9
    )
    run = lrviz.gradient_descent(changed[order], y[order])
    assert run.status == "converged"
    assert_allclose(run.predict(changed), exact, atol=1e-7)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(("degree", "noise"), [(5, 0), (5, 1e7), (9, 1)])
def test_polynomials_keep_seven_digits(degree, noise, intercept):
    X = np.arange(3.0, 28)[:, None] ** np.arange(1, degree + 1)
    y = 1 + X.sum(axis=1) + np.random.default_rng(1).normal(0, noise, 25).round()
    fit = lrviz.least_squares(X, y, intercept)
    exact, predictions = rational_theta(X, y, intercept)
    assert fit.rank == degree + intercept
    assert_allclose(fit.predict(X), predictions, atol=1e-13 * y.max())
    if degree == 5:
        assert_allclose(theta(fit)[not intercept :], exact, rtol=1e-7)


@pytest.mark.parametrize("solver", [lrviz.least_squares, lrviz.gradient_descent])
@pytest.mark.parametrize(
    ("X", "y", "coef"),
    [
        ([500, 1000, 1500, 2000], [25000, 45000, 65000, 85000], [40]),
        (4155915305 + np.array([0, 200, 400, 600]), [1, 2, 3, 4], [0.005]),
        ([[1e7, 0], [2e7, 1], [3e7, 1], [4e7, 0]], [1, 7, 8, 4], [1e-7, 5]),
        (np.array([10, 100, 200, 250], np.uint8), np.array([125, 80, 30, 5], np.int8), [-0.5]),
        (np.array([1, 2, 4], np.float32), [[3], [5], [9]], [2]),
        ([True, False, True], [4, 1, 4], [3]),
        ([1e-180, 2e-180, 4e-180], [1, 2, 4], [1e180]),
        ([1, 2, 4], 1e15 + np.array([1, 2, 4]), [1]),
    ],
)
def test_inputs_that_go_wrong_elsewhere(solver, X, y, coef):
    result = solver(X, y)
    assert_allclose(result.coef, coef, rtol=1e-9)
    assert_allclose(result.predict(X), np.ravel(y), rtol=1e-9)


@pytest.mark.parametrize("solver", [lrviz.least_squares, lrviz.gradient_descent])
@pytest.mark.parametrize(
    ("extra", "named"),
    [
        (lambda t: t.a, ["a", "extra"]),
        (lambda t: 1.8 * t.a + 1e9, ["a", "extra"]),
        (lambda t: t.a - 3 * t.b, ["a", "b", "extra"]),
        (lambda t: 1, ["extra"]),
        (lambda t: 0, ["extra"]),
        (lambda t: np.resize([0.3, 0.1 + 0.2], len(t)), ["extra"]),
    ],
)
def test_a_needless_column_is_named_and_does_no_harm(solver, extra, named, caplog):
    rng = np.random.default_rng(0)
    table, y = pd.DataFrame(rng.normal(size=(15, 3)), columns=list("abc")), rng.normal(size=15)
    wider = table.assign(extra=extra)
    result = solver(wider, y)
    assert_allclose(result.predict(wider), rational_theta(table, y)[1], atol=1e-6)
    assert [name for name in wider if f"'{name}'" in result.message] == named
    assert "rank is only 4" in result.message
    assert caplog.messages == [result.message]


def test_more_columns_than_rows():
    X, y = np.random.default_rng(0).normal(size=(4, 30_000)), [3, 1, 4, 1]
    fit = lrviz.least_squares(X, y)
    assert fit.rank == 4
    assert "only 4 row(s)" in fit.message
    assert_allclose(fit.predict(X), y)


def test_columns_are_printed_and_matched_by_name():
    table = pd.DataFrame({"面积": [1, 2, 3, 5], "age": [0, 1, 0, 2]})
    fit = lrviz.least_squares(table, 2 * table["面积"] - table["age"] + 7)
    assert repr(fit).split()[-6:] == ["intercept", "7", "面积", "2", "age", "-1"]
    assert_allclose(fit.predict(table[["age", "面积"]]), [9, 10, 13, 15])
    with pytest.raises(ValueError, match=r"lacks.*age"):
        fit.predict(table[["面积"]])
    with pytest.raises(ValueError, match="has 2 feature"):
        fit.predict([1, 2])


def test_housing_benchmark():
    X, y = lrviz.datasets.california_housing()
    assert X.shape == (20_640, 8)
    assert (X.iloc[0, 0], y.iloc[0], y.iloc[-1]) == (8.3252, 4.526, 0.894)
    assert_allclose(lrviz.least_squares(X, y).coef, LinearRegression().fit(X, y).coef_, rtol=1e-7)
