"""Try a student's answer, and say what went wrong."""

import copy
import inspect
import textwrap
import traceback
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from lrviz.exercises import descending, fitting, real_data
from lrviz.exercises.exercise import CLUES, SAYINGS, Exercise

EXERCISES = {e.name: e for e in (*fitting.EXERCISES, *descending.EXERCISES, *real_data.EXERCISES)}


@dataclass(frozen=True)
class Feedback:
    """True if the answer is right. `verdict` is "right", "not attempted" or the mistake's name."""

    verdict: str
    text: str

    def __bool__(self) -> bool:
        return self.verdict == "right"

    def _ipython_display_(self) -> None:
        """`check` has printed the text already, wherever in the cell it was called."""


def check(name: str, answer: Any) -> Feedback:
    """Print what is right or wrong with an answer. No answer makes it raise an error."""
    if name not in EXERCISES:
        raise ValueError(f"There is no exercise {name!r}. There are: {', '.join(EXERCISES)}.")
    exercise = EXERCISES[name]
    with np.errstate(all="ignore"):
        verdict, says, details = _judge(exercise, answer)
    opening = {"right": "correct.", "not attempted": "not attempted yet."}.get(verdict, "not yet.")
    lines = textwrap.wrap(f"{name}: {opening} {says}", 92)
    lines += [f"  {key:<9} " + value.replace("\n", "\n" + " " * 12) for key, value in details]
    feedback = Feedback(verdict, "\n".join(lines))
    print(feedback.text)
    return feedback


def _judge(exercise: Exercise, answer: Any) -> tuple[str, str, list[tuple[str, str]]]:
    if answer is ...:
        return "not attempted", "Replace the ... with your answer.", []
    if exercise.inputs and not callable(answer):
        return "wrong kind", "Pass the function itself, with no brackets after its name.", []
    if not exercise.inputs and not (isinstance(answer, Real) and 0 < float(answer) < np.inf):
        found = "text in quotes" if isinstance(answer, str) else _show(answer)
        return "wrong kind", f"The answer is one positive number, not {found}.", []

    for arguments in exercise.inputs or [{}]:
        shown = [(f"{name} =", _show(value)) for name, value in arguments.items()]
        given = copy.deepcopy(arguments)
        try:
            result = answer(*given.values()) if arguments else answer
        except NotImplementedError:
            return "not attempted", "", []
        except Exception as error:
            return "exception", _trouble(error, answer, arguments), _own_line(error, answer) + shown
        if result is ...:
            return "not attempted", "Replace the ... with your answer.", []
        if result is None:
            return "no return", "Your function returns nothing. Is a return missing?", shown
        expected, theirs = _run(exercise, exercise.reference, arguments), result
        if exercise.describe:
            theirs = _run(exercise, (lambda *_, r=result: r) if arguments else result, arguments)
            if theirs is None:
                return (
                    "wrong kind",
                    "Check what the task asks you to return.",
                    [*shown, ("yours", _show(result))],
                )
        shown += [("expected", _show(expected))] * bool(arguments or exercise.describe)
        shown += [("yours", _show(theirs))]
        for name, before in arguments.items():
            if isinstance(before, np.ndarray) and not np.array_equal(before, given[name]):
                says = (
                    f"Your function changes the caller's {name} in place. Write a = a - b, "
                    "which makes a new array, and not a -= b; or work on a copy."
                )
                return "changed the input", says, [*shown, (f"{name} now", _show(given[name]))]
        if not _same(theirs, expected, exact=bool(arguments)):
            return *_diagnose(exercise, answer, arguments), shown
    tried = len(exercise.inputs)
    return "right", f"It passes on all {tried} inputs." * bool(tried), []


def _diagnose(exercise: Exercise, answer: Any, failed: dict[str, Any]) -> tuple[str, str]:
    """A mistake must explain the failing input and half of all, so that chance names none."""

    def explains(wrong: Any, arguments: dict[str, Any]) -> bool:
        theirs, known = (_run(exercise, one, arguments) for one in (answer, wrong))
        return known is not None and _same(theirs, known, exact=bool(arguments))

    for mistake in exercise.mistakes:
        if explains(mistake.answer, failed):
            alike = sum(explains(mistake.answer, arguments) for arguments in exercise.inputs)
            if 2 * alike >= len(exercise.inputs):
                return mistake.name, mistake.says or SAYINGS[mistake.name]
    advice = "Work through this input by hand, and compare." if failed else "Try the hint."
    return "unknown", f"It is none of the usual mistakes. {advice}"


def _run(exercise: Exercise, answer: Any, arguments: dict[str, Any]) -> Any:
    """What an answer gives on one input, ready to compare; None if it gives nothing usable."""
    try:
        result = answer(*copy.deepcopy(arguments).values()) if arguments else answer
        return exercise.describe(result, **arguments) if exercise.describe else result
    except Exception:
        return None


def _same(theirs: Any, expected: Any, exact: bool) -> bool:
    """Lists pass for arrays and columns for vectors; a typed number needs three digits."""
    if isinstance(expected, str) or isinstance(theirs, str):
        return isinstance(theirs, str) and theirs == expected
    try:
        if isinstance(expected, tuple):
            return all(_same(a, b, exact) for a, b in zip(theirs, expected, strict=True))
        if isinstance(theirs, tuple):  # such as (b, w) for θ
            theirs = np.hstack(theirs)
        a, b = np.squeeze(np.asarray(theirs, float)), np.squeeze(expected)
    except (TypeError, ValueError):
        return False
    return a.shape == b.shape and np.allclose(a, b, rtol=1e-6 if exact else 5e-3, atol=1e-9)


def _trouble(error: Exception, answer: Any, arguments: dict[str, Any]) -> str:
    if not _own_line(error, answer) and isinstance(error, TypeError):
        return f"Your function must take ({', '.join(arguments)}). Python says: {error}."
    clue = next((clue for sign, clue in CLUES.items() if sign in str(error)), "")
    return f"{clue} Your function raised {type(error).__name__}: {error}".strip()


def _own_line(error: Exception, answer: Any) -> list[tuple[str, str]]:
    """The innermost line of the student's code, rather than a line deep inside NumPy."""
    frames = list(traceback.walk_tb(error.__traceback__))[1:]
    namespace = getattr(inspect.unwrap(answer), "__globals__", None)
    own = [(frame, number) for frame, number in frames if frame.f_globals is namespace]
    return [
        (f"line {spot.lineno}", f"{spot.line}   (in {spot.name})")
        for spot in traceback.StackSummary.extract(own[-1:])
    ]


def _show(value: Any) -> str:
    if isinstance(value, np.random.Generator):
        return "a random generator"
    if inspect.isfunction(value):
        return value.__doc__ or value.__name__
    if isinstance(value, tuple):
        several_lines = any(np.ndim(part) > 1 for part in value if isinstance(part, np.ndarray))
        return (",\n" if several_lines else ", ").join(map(_show, value))
    if isinstance(value, np.ndarray):
        return np.array2string(
            value, precision=5, separator=", ", threshold=40, suppress_small=True
        )
    if isinstance(value, str):
        return value
    return f"{value:.6g}" if isinstance(value, float) else f"{value!r:.300}"
