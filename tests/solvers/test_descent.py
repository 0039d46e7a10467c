"""gradient_descent and descend_1d against the textbook loop and scikit-learn."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LinearRegression, SGDRegressor

import lrviz
from lrviz.solvers import stepper


def textbook(X, y, rate, size, epochs, shuffle=True, seed=0, start=None, decay=0):
    X, rng = np.c_[np.ones(len(y)), X], np.random.default_rng(seed)
    path = [np.zeros(X.shape[1]) if start is None else start]
    for epoch in range(epochs):
        order = rng.permutation(len(y)) if shuffle else np.arange(len(y))
        for first in range(0, len(y), size):
            rows = order[first : first + size]
            gradient = X[rows].T @ (X[rows] @ path[-1] - y[rows]) / len(rows)
            path.append(path[-1] - rate / (1 + decay * epoch) * gradient)
    return np.array(path)


def problem(m, d, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(0.3, 1, (m, d))
    return X, X @ rng.normal(size=d) + 2 + rng.normal(0, 0.5, m)


@pytest.mark.parametrize("size", [1, 2, 3, 7, 16, 17, 32, 100, 10_000])
@pytest.mark.parametrize(("m", "d"), [(1, 1), (5, 9), (131, 1), (257, 4), (5003, 12)])
def test_path_and_losses_are_the_textbook_loops(m, d, size):
    X, y = problem(m, d)
    rng = np.random.default_rng([m, size])
    options = {"shuffle": rng.random() < 0.7, "seed": size, "decay": rng.choice([0, 0.5])}
    options["start"] = rng.normal(size=d + 1)
    run = lrviz.gradient_descent(X, y, 0.02, size, 3, **options)
    expected = textbook(X, y, 0.02, size, 3, **options)
    assert_allclose(run.path, expected, atol=1e-11)
    some = slice(None, None, len(expected) // 20 + 1)
    losses = [np.mean((t[0] + X @ t[1:] - y) ** 2) for t in expected[some]]
    assert_allclose(run.losses[some], losses, rtol=1e-9, atol=1e-12)
    assert_allclose(run.predict(X), expected[-1, 0] + X @ expected[-1, 1:], atol=1e-10)


def test_sgd_is_scikit_learns():
    X, y = problem(300, 5)
    peer = SGDRegressor(
        penalty=None, learning_rate="constant", eta0=0.01, shuffle=False, max_iter=4, tol=None
    ).fit(X, y)
    run = lrviz.gradient_descent(X, y, 0.01, 1, 4, shuffle=False)
    assert_allclose(run.path[-1], np.r_[peer.intercept_, peer.coef_], rtol=1e-10)


@pytest.mark.parametrize("size", [None, 1, 32, 5000, 20_639])
def test_defaults_solve_raw_housing(size, caplog):
    X, y = lrviz.datasets.california_housing()
    run, exact = lrviz.gradient_descent(X, y, batch_size=size), LinearRegression().fit(X, y)
    assert (run.status, caplog.messages) == ("converged", [])
    assert lrviz.mse(exact.predict(X), run.predict(X)) < (1e-6 if size else 1e-18)
    assert not run.path[0].any()
    assert_allclose(run.losses[[0, -1]], [np.mean(y**2), lrviz.mse(y, run.predict(X))])


@pytest.mark.parametrize("size", [None, 1, 2, 3])
def test_defaults_find_an_exact_line(size):
    x = np.array([500, 1000, 1500, 2000])
    run = lrviz.gradient_descent(x, 40 * x + 5000, batch_size=size, start=[-3, 8])
    assert_allclose(run.path[[0, -1]], [[-3, 8], [5000, 40]], rtol=1e-8)


@pytest.mark.parametrize("level", [0, 7])
def test_a_constant_target(level):
    run = lrviz.gradient_descent([1, 2, 4], [level] * 3, start=[1, 1])
    assert run.status == "converged"
    assert_allclose(run.path[-1], [level, 0], atol=1e-9)


def test_slow_is_not_converged(caplog):
    X, y = problem(50, 2)
    assert lrviz.gradient_descent(X, y, 1e-14, epochs=10).status == "stopped"
    assert not caplog.messages
    X[:, 1] = X[:, 0] + 1e-6 * X[:, 1]
    run = lrviz.gradient_descent(X, y)
    assert run.status == "stopped"
    assert "nearly collinear" in run.message
    assert caplog.messages == [run.message]


@pytest.mark.parametrize("size", [None, 1, 8])
@pytest.mark.parametrize("rate", [4, 1e6, 1e300])
def test_divergence_gets_one_message_with_a_rate_that_works(rate, size, caplog):
    X, y = problem(50, 3)
    run = lrviz.gradient_descent(X, y, rate, size)
    assert run.status == "diverged"
    assert np.isfinite(run.path).all() and np.isfinite(run.losses).all()
    assert caplog.messages == [run.message]
    advised = float(re.search(r"learning_rate=([^,]+),", run.message)[1])
    again = lrviz.gradient_descent(X, y, advised, size, epochs=200)
    assert again.losses[-1] < 2 * lrviz.mse(y, lrviz.least_squares(X, y).predict(X))


def test_the_limit_is_two_over_the_largest_eigenvalue():
    x, y = lrviz.datasets.six_points()
    limit = 2 / np.linalg.eigvalsh([[1, 17 / 6], [17 / 6, 10]])[-1]
    statuses = [lrviz.gradient_descent(x, y, share * limit).status for share in (0.999, 1, 1.001)]
    assert statuses == ["converged", "stopped", "diverged"]


def test_a_long_path_is_thinned_evenly(monkeypatch):
    X, y = problem(103, 2)
    whole = lrviz.gradient_descent(X, y, 0.01, 1, 9)
    monkeypatch.setattr(stepper, "MOST_ROWS", 100)
    thin = lrviz.gradient_descent(X, y, 0.01, 1, 9)
    assert_array_equal(thin.steps, [*range(0, 927, 16), 927])
    assert_array_equal(thin.path, whole.path[thin.steps])
    assert_array_equal(thin.losses, whole.losses[thin.steps])


def e(w):
    return 10 * w**2 - 15.9 * w + 6.5


def slope(w):
    return 20 * w - 15.9


def test_the_parabola():
    run = lrviz.descend_1d(e, slope)
    assert (run.status, len(run.path) - 1) == ("converged", 1291)
    assert_allclose(run.path, 0.795 + 10.205 * 0.98 ** np.arange(1292))
    assert_allclose(run.losses[[37, -1]], [233.7167, 0.17975], rtol=1e-6)


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ({"learning_rate": 0.05}, "converged"),
        ({"learning_rate": 0.1}, "stopped"),
        ({"learning_rate": 0.1, "decay": 0.03}, "converged"),
        ({"learning_rate": 0.1001, "max_steps": 50}, "diverged"),
        ({"learning_rate": 1e300}, "diverged"),
        ({"learning_rate": 1e-15}, "stopped"),
        ({"max_steps": 37}, "stopped"),
    ],
)
def test_statuses_on_the_parabola(options, status):
    run = lrviz.descend_1d(e, slope, **options)
    assert run.status == status
    if status == "diverged":
        advised = float(re.search(r"learning_rate=(.+)\.$", run.message)[1])
        assert lrviz.descend_1d(e, slope, learning_rate=advised).status == "converged"


def test_a_hilltop_and_a_wrong_slope_are_not_minima():
    assert lrviz.descend_1d(np.cos, lambda w: -np.sin(w), start=0).status == "stopped"
    assert "sign included" in lrviz.descend_1d(e, lambda w: -slope(w)).message
