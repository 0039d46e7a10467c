"""Time everything that needs no browser: python benchmarks/solvers.py"""

import io
import subprocess
import sys
import tempfile
import time
import tracemalloc
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
import peers
from report import machine, number, ratio, table
from sklearn.linear_model import LinearRegression, Ridge, SGDRegressor

import lrviz

HEADER = "job", "ms", "against", "its ms", "faster by", "target"


def timed(*jobs):
    """Each job's median in ms. They take turns, so that a noisy moment hits them alike."""
    times, began = [[] for _ in jobs], time.perf_counter()
    while len(times[0]) < 4 or time.perf_counter() - began < 1:
        for job, own in zip(jobs, times, strict=True):
            turn = time.perf_counter()
            # A quick job runs many times a turn, and its first run, on cold caches, is left out.
            while time.perf_counter() - turn < 0.05:
                before = time.perf_counter()
                with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                    job()
                took = time.perf_counter() - before
            own.append(1000 * took)
    return [median(own[1:]) for own in times]


def versus(name, ours, peer="", theirs=None, least=0):
    if theirs is None:
        return name, number(*timed(ours)), "", "", "", ""
    a, b = timed(ours, theirs)
    return name, number(a), peer, number(b), ratio(b / a, least), f"≥ {least}x" * bool(least)


def made_up(m, d):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(m, d))
    return X, X @ rng.normal(size=d) + 3 + rng.normal(size=m)


def textbook_errors(X, y):
    """Standard errors the way statistics packages find them: from a QR of [1, X]."""
    Q, R = np.linalg.qr(A := np.column_stack([np.ones(len(y)), X]))
    residuals = A @ np.linalg.solve(R, y @ Q) - y
    return np.sqrt(residuals @ residuals / (len(y) - len(R)) * (np.linalg.inv(R) ** 2).sum(axis=1))


def momentum_loop(X, y, rate, epochs, momentum):
    X, rng = np.column_stack([np.ones(len(y)), X]), np.random.default_rng(0)
    path, velocity = [theta := np.zeros(X.shape[1])], 0
    for _ in range(epochs):
        for i in rng.permutation(len(y)):
            row = X[i]
            velocity = momentum * velocity + (row @ theta - y[i]) * row
            path.append(theta := theta - rate * velocity)
    return np.array(path)


def exact_fits():
    for m, d in (100, 1), (1000, 8), (20_640, 8), (1_000_000, 8), (100_000, 100):
        X, y = made_up(m, d)
        ours, theirs = partial(lrviz.least_squares, X, y), partial(LinearRegression().fit, X, y)
        assert np.allclose(ours().coef, theirs().coef_)
        yield versus(f"`least_squares`, {m:,}×{d}", ours, "`LinearRegression`", theirs, 2)

    for m, d in (100, 1), (20_640, 8), (100_000, 100), (100, 5000):
        X, y = made_up(m, d)
        ours = partial(lrviz.least_squares, X, y, ridge=0.1)
        theirs = partial(Ridge(alpha=0.1 * m).fit, X, y)
        assert np.allclose(ours().coef, theirs().coef_)
        yield versus(f"ridge, {m:,}×{d:,}", ours, "`Ridge`", theirs)

    def errors(X, y):
        fit = lrviz.least_squares(X, y)
        return np.append(fit.intercept_stderr, fit.stderr)

    for m, d in (100, 1), (20_640, 8):
        ours, theirs = (partial(f, *made_up(m, d)) for f in (errors, textbook_errors))
        assert np.allclose(ours(), theirs())
        yield versus(f"a fit and its standard errors, {m:,}×{d}", ours, "QR in NumPy", theirs)


def descents():
    for m, d in (5000, 20), (5000, 100):
        X, y = made_up(m, d)
        ours = partial(lrviz.gradient_descent, X, y, 0.001, 1, 10)
        loop = partial(peers.sgd_loop, X, y, 0.001, 10)
        assert np.allclose(ours().path, loop())
        yield versus(f"SGD with its path, {m:,}×{d}, 10 epochs", ours, "the textbook loop", loop)

    plain = partial(SGDRegressor, penalty=None, learning_rate="constant", tol=None, random_state=0)
    for (X, y), epochs in (made_up(256, 1), 50), (peers.housing(), 10):
        name = f"SGD with its path, {len(X):,}×{X.shape[1]}, {epochs} epochs"
        ours = partial(lrviz.gradient_descent, X, y, 0.001, 1, epochs)
        loop = partial(peers.sgd_loop, X, y, 0.001, epochs)
        assert np.allclose(ours().path, loop())
        yield versus(name, ours, "the textbook loop", loop, 15)
        compiled = partial(plain(eta0=0.001, max_iter=epochs).fit, X, y)
        yield versus("the same", ours, "`SGDRegressor`, with no path", compiled)
        ours = partial(ours, momentum=0.5)
        loop = partial(momentum_loop, X, y, 0.001, epochs, 0.5)
        assert np.allclose(ours().path, loop())
        yield versus("the same, with momentum", ours, "the textbook loop", loop)

    def partial_fits():
        model, rng = plain(eta0=0.01 / 32, shuffle=False), np.random.default_rng(0)
        for _ in range(10):
            for rows in rng.permutation(len(y)).reshape(-1, 32):
                model.partial_fit(X[rows], y[rows])

    ours = partial(lrviz.gradient_descent, X, y, 0.01, 32, 10)
    yield versus("batches of 32, housing, 10 epochs", ours, "`partial_fit` loop", partial_fits, 25)


def write_table(folder, m):
    pd.DataFrame(made_up(m, 9)[0]).add_prefix("x").round(4).to_csv(folder / "t.csv", index=False)
    return folder / "t.csv"


def chores(folder):
    def importing(module):
        return partial(subprocess.run, [sys.executable, "-c", f"import {module}"], check=True)

    for peer in "numpy", "sklearn.linear_model":
        yield versus("`import lrviz`", importing("lrviz"), f"`import {peer}`", importing(peer))
    for m in 344, 20_640, 1_000_000:
        ours, theirs = (partial(f, write_table(folder, m)) for f in (lrviz.read_table, pd.read_csv))
        yield versus(f"`read_table`, {m:,}×9", ours, "`pd.read_csv`", theirs, 0.5)  # within 2x

    def mse(y, y_pred):
        return float(np.mean((np.ravel(y_pred) - y) ** 2))

    yield versus('`check("mse", …)`', lambda: lrviz.check("mse", mse))
    figure = lrviz.explore.batch_descent(peers.x, peers.y)
    for kind, peer, theirs, least in (
        *((kind, "`savefig`", peers.still, 0) for kind in ("png", "svg", "pdf")),
        ("html", "", None, 0),
        ("gif", "`FuncAnimation`, `PillowWriter`", peers.gif, 3),
    ):
        file = folder / f"figure.{kind}"
        ours, theirs = partial(figure.save, file), theirs and partial(theirs, file)
        yield versus(f"save 100 steps as .{kind}", ours, peer, theirs, least)


def peak(job):
    tracemalloc.start()
    job()
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return most / 1e6


def growth(folder):
    def on_data(function, *arguments):
        return lambda m: partial(function, *made_up(m, 8), *arguments)

    jobs = {
        "`least_squares`": on_data(lrviz.least_squares),
        "`LinearRegression`": on_data(LinearRegression().fit),
        "`gradient_descent`, defaults": on_data(lrviz.gradient_descent),
        "SGD with its path, 10 epochs": on_data(lrviz.gradient_descent, 0.001, 1, 10),
        "batches of 32, 10 epochs": on_data(lrviz.gradient_descent, 0.01, 32, 10),
        "opening `explore.descent`": on_data(lambda X, y: lrviz.explore.descent(X, y).close()),
        "`read_table`": lambda m: partial(lrviz.read_table, write_table(folder, m)),
        "`pd.read_csv`": lambda m: partial(pd.read_csv, write_table(folder, m)),
    }
    for name, make in jobs.items():
        (a, a_peak), (b, b_peak) = (
            (*timed(job), peak(job)) for job in map(make, (20_640, 206_400))
        )
        yield name, number(a), number(b), ratio(b / a), number(a_peak), number(b_peak)


if __name__ == "__main__":
    machine("numpy", "scikit-learn", "pandas", "matplotlib")
    table("Least squares", HEADER, exact_fits())
    table("Gradient descent", HEADER, descents())
    with tempfile.TemporaryDirectory() as folder:
        table("Importing, reading, checking and saving", HEADER, chores(Path(folder)))
        header = "job", "ms", "ms at 10x", "growth", "peak MB", "peak MB at 10x"
        table("Ten times the data: 20,640 and 206,400 rows", header, growth(Path(folder)))
