"""gradient_descent and descend_1d against the textbook loop and scikit-learn."""

import math
import re

import numpy as np
import pytest
from descent_claims import LINE, SIX, Loop, textbook
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LinearRegression, SGDRegressor

import lrviz
from lrviz.solvers import stepper
from lrviz.solvers.exact import solve
from lrviz.solvers.judge import judge, judge_losses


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
    options["momentum"] = rng.choice([0, 0.6])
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


@pytest.mark.parametrize(("rate", "status"), [(0.35, "converged"), (0.353, "diverged")])
def test_the_limit_with_momentum(rate, status):
    run = lrviz.gradient_descent(*SIX, rate, momentum=0.9)
    assert run.status == status
    assert ("limit of 0.351" in run.message) == (status == "diverged")


@pytest.mark.parametrize("shuffle", [True, False])
@pytest.mark.parametrize("size", [None, 1, 16])
@pytest.mark.parametrize("momentum", [0.5, 0.9, 0.99])
def test_momentum_with_an_automatic_rate(momentum, size, shuffle):
    X, y = problem(60, 2)
    X = X[order := X[:, 0].argsort()] * [1, 1e4]
    run = lrviz.gradient_descent(X, y[order], batch_size=size, momentum=momentum, shuffle=shuffle)
    assert run.status == "converged"
    assert_allclose(run.coef, LinearRegression().fit(X, y[order]).coef_, rtol=0.01)
    assert run.losses.max() < 2 * run.losses[0]


@pytest.mark.parametrize("momentum", [1, 1.5, -0.1, math.nan, "0.9", None, True])
def test_bad_momentum(momentum):
    with pytest.raises(ValueError, match="momentum must be"):
        lrviz.gradient_descent(*SIX, momentum=momentum)
    with pytest.raises(ValueError, match="momentum must be"):
        lrviz.descend_1d(e, slope, momentum=momentum)


def random_run(seed):
    rng = np.random.default_rng(seed)
    X, y = problem(m := int(rng.integers(8, 40)), d := int(rng.integers(1, 4)), seed)
    X = X * 10.0 ** rng.uniform(-1, 1, d)
    momentum, size = rng.choice([0, 0, 0.5, 0.9]), int(rng.choice([1, 4, m, m]))
    rate = Loop(X, y, 0, m, 1, momentum=momentum).limit * 10 ** rng.uniform(-2.5, 0.3)
    return X, y, rate, size, int(rng.integers(5, 40)), rng.choice([0, 0, 1]), momentum


def verdict_on(X, y, rate, size, epochs, decay, momentum):
    run = stepper.Stepper(X, y, solve(X, y).bowl(), np.zeros(X.shape[1] + 1), size, 0, momentum)
    run.advance(epochs, rate, decay)
    return judge(run, rate, decay)


def test_verdicts_on_random_runs_are_true_and_free_of_units():
    for seed in range(300):
        X, y, rate, size, epochs, decay, momentum = run = random_run(seed)
        verdict = verdict_on(*run)
        Loop(X, y, rate, size, epochs, decay, momentum=momentum).check(verdict.caption)
        for unit in (2.0**-40, 2.0**40):
            other = verdict_on(X, y * unit, *run[2:])
            assert (other.kind, other.status) == (verdict.kind, verdict.status)


def test_an_advised_rate_does_better():
    followed = 0
    for seed in range(150):
        X, y, rate, size, epochs, decay, momentum = random_run(seed)
        options = {"batch_size": size, "epochs": epochs, "decay": decay, "momentum": momentum}
        run = lrviz.gradient_descent(X, y, rate, **options)
        if advised := re.search(r"learning_rate(?:=|, up to )([\d.e-]*\d)", run.message):
            again = lrviz.gradient_descent(X, y, float(advised[1]), **options)
            before, after = (r.losses[-len(r.losses) // 3 :].mean() for r in (run, again))
            assert again.status != "diverged" and after < max(before, again.losses[0]), seed
            followed += 1
    assert followed > 40


def test_the_cure_for_a_ravine_works():
    x, y = LINE[0] * 100 + 5000, LINE[1]
    assert "Leave out learning_rate" in lrviz.gradient_descent(x, y, 1e-8, epochs=500).message
    assert lrviz.gradient_descent(x, y, epochs=500).status == "converged"


def test_a_ravine_that_is_merely_narrow_gets_no_cause():
    X, y = problem(50, 2)
    X[:, 1] = X[:, 0] + 0.15 * X[:, 1]
    message = lrviz.gradient_descent(X, y + 9 * (X[:, 1] - X[:, 0]), epochs=20).message
    assert message.endswith("narrow ravine, too slowly to arrive. Give it more epochs.")


def test_swings_and_their_cure():
    message = lrviz.gradient_descent(*LINE, 0.89, epochs=40).message
    assert message.endswith("not died away yet. Try learning_rate=0.44.")
    assert lrviz.gradient_descent(*LINE, 0.44, epochs=40).status == "converged"
    # Momentum overshoots at a rate that would creep without it.
    assert "zigzags" in lrviz.gradient_descent(*LINE, 0.05, epochs=20, momentum=0.9).message


def test_noise_about_a_start_at_the_bottom_is_not_instability():
    start = lrviz.gradient_descent(*LINE).path[-1]
    assert "noise ball" in lrviz.gradient_descent(*LINE, 0.1, 1, 10, start=start).message


def test_an_automatic_rate_takes_the_textbooks_steps_with_momentum():
    x, y = SIX
    run = lrviz.gradient_descent(x, y, epochs=9, momentum=0.7)
    expected = textbook((x - x.mean()) / x.std(), y, 1, 6, 9, momentum=0.7)
    assert_allclose(run.path[:, 1] * x.std(), expected[:, 1])


def test_float32_columns_that_are_one_column():
    celsius = np.array([3.1, 7.7, 12.3, 18.9, 21.4, 25.6, 30.2], np.float32)
    run = lrviz.gradient_descent(np.c_[celsius, 1.8 * celsius + 32], [1, 3, 2, 5, 4, 7, 6])
    assert run.status == "converged" and "rank is only 2" in run.message


def test_noise_across_a_valley_is_not_a_noise_ball_while_it_travels_along_it():
    messages = [lrviz.gradient_descent(*SIX, 0.08, 1, n, start=(-1, 0)).message for n in (25, 400)]
    assert "still on its way" in messages[0] and "noise ball" in messages[1]


def test_a_first_step_that_overflows_is_not_called_small():
    assert "too small" not in lrviz.gradient_descent(*SIX, 1e300).message


def test_a_lucky_last_step_does_not_hide_an_unstable_run():
    run = lrviz.gradient_descent(*LINE, 0.6, 1, 10)
    assert run.losses[-1] < run.losses[0] and run.status == "diverged"


def test_past_the_limit_is_diverged_before_the_loss_shows_it():
    run = lrviz.gradient_descent([-2, 0, 2], [10, 10, 10.1], 0.8, epochs=4)
    assert (np.diff(run.losses) < 0).all() and run.status == "diverged"
    assert "still too small to lift the loss" in run.message


@pytest.mark.parametrize(
    ("losses", "kind"),
    [
        ([9, 3, 1.001, 1.001, 1.002, 1.001], "arrived"),
        ([9, 8, 7, 6, 5, 4], "short"),
        ([9, 4, 90, 2, 900, 2], "unstable"),
        ([9, 900, 90, 2, 2, 2], "recovered"),
        ([2] * 150 + [5] + [2] * 150, "leaps"),
    ],
)
def test_a_verdict_from_losses_alone(losses, kind):
    verdict = judge_losses(np.array(losses, float), 1.0)
    assert (verdict.kind, verdict.cause) == (kind, "")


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


def test_a_wild_run_on_a_bounded_loss_does_not_diverge():
    wild = (
        lrviz.descend_1d(math.cos, lambda w: -math.sin(w), w, 80, max_steps=40)
        for w in range(1, 30)
    )
    assert {run.status for run in wild} == {"stopped"}


def test_momentum_in_one_dimension():
    w, velocity, path = 1.8, 0, [1.8]
    for t in range(50):
        velocity = 0.9 * velocity + 4 * w**3 - 4 * w + 0.5
        path.append(w := w - 0.01 / (1 + 0.1 * t) * velocity)
    wells = lambda w: w**4 - 2 * w**2 + 0.5 * w, lambda w: 4 * w**3 - 4 * w + 0.5, 1.8, 0.01
    assert_allclose(lrviz.descend_1d(*wells, max_steps=50, decay=0.1, momentum=0.9).path, path)
    for momentum, end in ((0.8, 0.9304), (0.9, -1.0575)):
        run = lrviz.descend_1d(*wells, momentum=momentum)
        assert (run.status, round(run.path[-1], 4)) == ("converged", end)


def test_momentum_does_not_stop_where_it_turns_round():
    # From 1, the velocity is 2, then 0.5 · 2 + 2 · (−0.5) = 0.
    run = lrviz.descend_1d(lambda w: w * w, lambda w: 2 * w, 1, 0.75, momentum=0.5)
    assert run.path[1] == run.path[2] and run.status == "converged"


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
@pytest.mark.parametrize(
    "wrong", [lambda w: 20 * w + 15.9, lambda w: 20 * w - 16, lambda w: slope(w) / 2]
)
def test_a_slope_that_is_not_the_losss(wrong, unit, caplog):
    run = lrviz.descend_1d(lambda w: unit * e(w), lambda w: unit * wrong(w), 11, 0.01 / unit)
    assert run.status == "stopped" and "not the derivative" in run.message
    assert caplog.messages == [run.message]


@pytest.mark.parametrize(
    ("loss", "tilt", "start", "rate"),
    [
        (lambda w: max(abs(w) - 1, 0) ** 2, lambda w: 2 * max(abs(w) - 1, 0) * np.sign(w), 3, 0.7),
        (lambda w: max(abs(w) - 1, 0) ** 2, lambda w: 2 * max(abs(w) - 1, 0) * np.sign(w), 3, 0.1),
        (lambda w: max(1 - w, 0), lambda w: -float(w < 1), -2, 0.7),
        (abs, np.sign, 2, 0.5),
        (lambda w: 1e12 + w * w, lambda w: 2 * w, 3, 0.1),
        (lambda w: e(w) - 0.17975, slope, 0.795, 0.01),
        (lambda w: np.float32(e(w)), slope, 0.17782, 0.01),
        (math.cos, lambda w: -math.sin(w), 1e6, 0.5),
        (lambda w: w - math.log(w), lambda w: 1 - 1 / w, 1e-3, 0.01),
    ],
)
def test_corners_floors_and_rounding_are_no_obstacle(loss, tilt, start, rate):
    run = lrviz.descend_1d(loss, tilt, start, rate, max_steps=5000)
    assert (run.status, run.message) == ("converged", "")


def test_a_plateau_above_a_well_and_a_slow_run_in_tiny_units_are_not_minima():
    plateau = lrviz.descend_1d(lambda w: min(w * w, 1), lambda w: 2 * w * (abs(w) < 1), 3)
    assert plateau.status == "stopped" and "start elsewhere" in plateau.message
    assert (
        lrviz.descend_1d(lambda w: w * w, lambda w: 2 * w, 1e-8, tol=0, max_steps=9).status
        == "stopped"
    )


@pytest.mark.parametrize("rate", [0.01, 1])
@pytest.mark.parametrize(
    ("loss", "tilt"),
    [(lambda w: w**3, lambda w: 3 * w**2), (lambda w: -math.exp(-w), lambda w: math.exp(-w))],
)
def test_no_bottom(loss, tilt, rate):
    run = lrviz.descend_1d(loss, tilt, -1, rate)
    assert run.status == "diverged" and "no bottom" in run.message and "try" not in run.message


@pytest.mark.parametrize(
    ("loss", "tilt", "options"),
    [
        (lambda w: w**3 - 3 * w, lambda w: 3 * w**2 - 3, {"start": 2, "learning_rate": 0.5}),
        (math.cosh, math.sinh, {"start": 9, "learning_rate": 1}),
        (lambda w: w - math.log(w), lambda w: 1 - 1 / w, {"start": 3, "learning_rate": 9}),
        (e, slope, {"learning_rate": 0.2, "momentum": 0.9}),
        (e, slope, {"learning_rate": 0.1, "max_steps": 900}),
    ],
)
def test_advice_in_one_dimension_works(loss, tilt, options):
    advised = re.search(r"learning_rate=(.+)\.$", lrviz.descend_1d(loss, tilt, **options).message)
    assert (
        lrviz.descend_1d(loss, tilt, **options | {"learning_rate": float(advised[1])}).status
        == "converged"
    )
