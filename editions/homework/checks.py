"""Checks for a problem set. Keep this file beside the notebook. It holds no answers."""

import contextlib
import copy
import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from lrviz.exercises import judge
from lrviz.exercises.exercise import Exercise, Mistake
from lrviz.exercises.values import numbers

FORBIDDEN = {"lrviz", "sklearn"}
TRANSLATIONS: dict[str, str] = {}


def _(message: str) -> str:
    return TRANSLATIONS.get(message, message)


class NotRightError(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of the traceback, which would quote the hidden test."""
        return str(self).splitlines()


def shape_of_number(answer: Any) -> None:
    value = numbers(answer)
    if value is None or value.ndim or not np.isfinite(value):
        raise NotRightError(_("The answer must be one number, in place of the ... above."))
    print(_("The answer has the right form. Its value is checked when the set is marked."))


def shape_of_result(answer: Callable[..., Any], shape: tuple[int, ...], /, **example: Any) -> None:
    given = _arrays(example)
    used = copy.deepcopy(given)
    # nbgrader gives no marks to a cell that writes to stderr, as a harmless warning does.
    with contextlib.redirect_stderr(sys.stdout):
        result = _call(answer, used)
    if result is None:
        raise NotRightError(_("Your function returns nothing. Is a return missing?"))
    value = numbers(result)
    if value is None:
        raise NotRightError(_("Your function must return numbers."))
    if value.shape != shape:
        words = _("The result has shape {yours}, and should have shape {right}.")
        raise NotRightError(words.format(yours=value.shape, right=shape))
    if not all(np.array_equal(used[name], before) for name, before in given.items()):
        raise NotRightError(_("Your function changes an array that it is given. Work on a copy."))
    print(_("The answer has the right form. Its value is checked when the set is marked."))


def number(
    name: str, right: float, tolerance: float, mistakes: list[tuple[float, str]]
) -> Exercise:
    """`tolerance` is relative. A mistake is a wrong value and what to say about it."""
    known = [Mistake(says, value, says) for value, says in mistakes]
    return Exercise(name, right, known, tolerance=tolerance)


def function(
    name: str, solution: str, inputs: list[dict[str, Any]], mistakes: list[tuple[str, str, str]]
) -> Exercise:
    """A mistake is a piece of the solution, what a student writes instead, and what to say."""

    def defined(source: str) -> Any:
        namespace = {"np": np}  # apart from the notebook's, where any name may have been reused
        exec(source, namespace)
        return namespace[name]

    known = [
        Mistake(says, defined(solution.replace(old, new)), says) for old, new, says in mistakes
    ]
    return Exercise(name, defined(solution), known, [_arrays(one) for one in inputs])


def mark(notebook: dict[str, Any], exercise: Exercise) -> None:
    """Raise an error that holds the feedback, unless the answer is right."""
    if exercise.name not in notebook:
        words = _("{name} is not defined. Did its cell stop with an error, or was it renamed?")
        raise NotRightError(words.format(name=exercise.name))
    answer = notebook[exercise.name]
    try:
        with (
            Path(os.devnull).open("w", encoding="utf-8") as nowhere,
            contextlib.redirect_stdout(nowhere),
            contextlib.redirect_stderr(nowhere),
        ):
            feedback = judge(exercise, answer)
            if feedback:
                for arguments in copy.deepcopy(exercise.inputs):
                    _call(answer, arguments)
    except KeyboardInterrupt:  # which is how nbgrader ends a cell that takes too long
        raise NotRightError(_("Your function did not finish in time. Does its loop end?")) from None
    if not feedback:
        raise NotRightError(feedback.text)
    print(feedback.text)


def _arrays(arguments: dict[str, Any]) -> dict[str, Any]:
    return {k: np.array(v) if isinstance(v, list) else v for k, v in arguments.items()}


def _call(answer: Callable[..., Any], arguments: dict[str, Any]) -> Any:
    """Watch what runs, which finds a forbidden package under any name or in any helper."""
    modules = set()

    def watch(frame: FrameType, event: str, argument: object) -> None:
        modules.add(frame.f_globals.get("__name__"))

    before = sys.getprofile()
    sys.setprofile(watch)
    try:
        result = answer(*arguments.values())
    finally:
        sys.setprofile(before)
    if used := FORBIDDEN & {str(module).partition(".")[0] for module in modules}:
        words = _("Your function calls {package}, which earns no marks. Write it with NumPy.")
        raise NotRightError(words.format(package=min(used)))
    return result
