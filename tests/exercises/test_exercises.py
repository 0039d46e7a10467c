"""The checker, on the notebooks' own solutions and on wrong answers written as students would."""

import re
from itertools import pairwise

import nbformat
import numpy as np
import pytest

import lrviz
from lrviz.exercises import EXERCISES
from lrviz.launcher import lessons

CALL = re.compile(r'lrviz\.check\("(\w+)", (\w+)\)')
SHOWN = {}  # by exercise: its lesson, the name it defines, its untouched cell, its solution
for lesson in lessons():
    cells = nbformat.read(lesson, 4).cells
    for cell, following in pairwise(cells):
        if "exercise" in cell.metadata.get("tags", []):
            name, defined = CALL.search(cell.source).groups()
            solution = re.search(r"```python\n(.*?)```", following.source, re.DOTALL)[1]
            SHOWN[name] = lesson.name, defined, cell.source, solution


def verdict(name, source):
    namespace = {"np": np, "lrviz": lrviz}
    exec(source, namespace)
    return lrviz.check(name, namespace[SHOWN[name][1]]).verdict


def test_lessons_one_to_eight_have_two_to_four_exercises():
    assert set(SHOWN) == set(EXERCISES)
    homes = [home for home, *_ in SHOWN.values()]
    assert all(2 <= homes.count(lesson.name) <= 4 for lesson in lessons()[:8])


@pytest.mark.parametrize("name", EXERCISES)
def test_the_stub_is_not_attempted_and_the_shown_solution_passes(name):
    *_, stub, solution = SHOWN[name]
    assert verdict(name, stub) == "not attempted"
    assert verdict(name, solution) == "right"


@pytest.mark.parametrize(
    ("name", "mistake"), [(e.name, mistake) for e in EXERCISES.values() for mistake in e.mistakes]
)
def test_each_named_mistake_is_told_apart(name, mistake):
    assert lrviz.check(name, mistake.answer).verdict == mistake.name


@pytest.mark.parametrize(
    ("name", "right", "wrong", "expected"),
    [
        ("step_1d", "w - alpha", "w + alpha", "flipped sign"),
        ("mse", "np.mean", "np.sum", "missing 1/m"),
        ("mse", "np.ravel(y_pred)", "y_pred", "broadcasting"),
        ("mse", "return ", "", "no return"),
        ("mse", "**2", "**4", "unknown"),
        ("mse_gradient", "2 /", "1 /", "factor of 2"),
        ("predict_many", "theta[0] + ", "", "forgotten intercept"),
        (
            "descent_step",
            "mean(residuals)",
            "mean((w - alpha * np.mean(residuals * x)) * x + b - y)",
            "b updated with the new w",
        ),
        ("one_epoch", "len(y), b", "len(y) - batch_size + 1, b", "dropped last batch"),
        ("one_epoch", "theta = theta -", "theta -=", "changed the input"),
        ("deal_batches", "rng.permutation(m)", "np.arange(m)", "no reshuffle"),
        ("deal_batches", "rng.permutation(m)", "list(np.argsort(rng.random(m)))", "right"),
        (
            "standardize",
            "(test - mean) / sd",
            "(test - test.mean(0)) / test.std(0)",
            "test statistics",
        ),
        ("repair", "1e-4", "0.002", "too large"),
        ("repair", "1e-4", "0.00015", "right"),
        ("limit_1d", "2 / 8", "'a quarter'", "wrong kind"),
    ],
)
def test_one_slip_in_the_shown_solution(name, right, wrong, expected):
    assert verdict(name, SHOWN[name][-1].replace(right, wrong)) == expected


def test_loops_and_lists_pass():
    def step(x, y, w, b, alpha):
        new = [w, b]
        for xi, yi in zip(x, y, strict=True):
            new[1] += (yi - b - xi * w) * alpha / len(x)
            new[0] += xi * (yi - b - xi * w) * alpha / len(x)
        return new

    assert lrviz.check("descent_step", step)
    assert lrviz.check("predict", lambda x, w, b: [b + value * w for value in x])
    assert lrviz.check("mse", lambda y, p: sum((y[i] - p[i]) ** 2 for i in range(len(y))) / len(y))


def test_feedback_shows_the_input_and_both_values(capsys):
    assert not lrviz.check("predict", lambda x, w, b: x + 100)
    printed = capsys.readouterr().out
    assert re.search(r"x = +\[0\., 1\., 2\.\]", printed)
    assert re.search(r"expected +\[ 5\., +8\., 11\.\]\n +yours +\[100\., 101\., 102\.\]", printed)


def test_an_exception_is_shown_at_the_students_line():
    def attempt(features, y):
        return np.linalg.solve(features, y)

    feedback = lrviz.check("normal_equation", attempt)
    assert feedback.verdict == "exception"
    assert "return np.linalg.solve(features, y)   (in attempt)" in feedback.text
    assert "must take (x, w, b)" in lrviz.check("predict", lambda x: x).text
    with pytest.raises(ValueError, match="no exercise 'predikt'"):
        lrviz.check("predikt", attempt)
