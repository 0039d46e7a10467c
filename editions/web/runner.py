"""The Python behind a lesson's page. It runs in the browser, where there is only NumPy.

The page does not run the lesson. It replays what recorder.py saw each cell leave behind, with the
student's answers in the places of the exercises.
"""

import ast
import io
import json
import linecache
import lzma
import pickle
import re
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

import lrviz
from lrviz.figures.shared.session import Session

Namespace = dict[str, Any]
LONGEST = 10_000  # characters of an answer's output that are kept
ANSWER = "<answer {}>"


class Table(np.ndarray[Any, Any]):
    """A DataFrame's or a Series' values, with its `columns` or its `name`."""

    def __array_wrap__(self, array: Any, context: Any = None, scalar: bool = False) -> Any:
        plain = array.view(np.ndarray)
        return plain[()] if scalar else plain


def table(values: Any, labels: dict[str, Any]) -> Table:
    result: Table = values.view(Table)
    vars(result).update(labels)
    return result


@dataclass
class Step:
    """What one cell did to the notebook's global variables."""

    cell: str
    definitions: list[str] = field(default_factory=list)  # its imports, functions and classes
    values: dict[str, bytes | None] = field(default_factory=dict)  # None: it needs more than NumPy


class Output(io.TextIOBase):
    """Keeps the start and the end, because an endless loop may print and the verdict comes last."""

    text = ""

    def write(self, text: str) -> int:
        self.text += text
        if len(self.text) > LONGEST:
            self.text = f"{self.text[: LONGEST // 4]}\n…\n{self.text[-LONGEST // 4 :]}"
        return len(text)


def execute(source: str, namespace: Namespace, name: str) -> Any:
    """Run a cell, and return the value of its last line."""
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    tree = ast.parse(source, name)
    last = tree.body[-1] if tree.body else None
    if isinstance(last, ast.Expr):
        tree.body.pop()
    exec(compile(tree, name, "exec"), namespace)
    if isinstance(last, ast.Expr):
        return eval(compile(ast.Expression(last.value), name, "eval"), namespace)
    return None


def load(packed: bytes, namespace: Callable[[], Namespace]) -> Any:
    """A recorded value. The notebook's own functions in it are recorded as expressions."""

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, expression: str) -> Any:
            return eval(expression, namespace())

    return Unpickler(io.BytesIO(packed)).load()


class Lesson:
    """`answers` is always the student's code, by the id of its cell."""

    def __init__(self, recording: bytes, language: str) -> None:
        self.steps, self.calls = pickle.loads(lzma.decompress(recording))
        self.language = language
        self.sessions: dict[str, Session] = {}
        lrviz.language(language)

    def serve(self, request: str) -> bytes:
        method, *arguments = json.loads(request)
        reply: bytes = getattr(self, method)(*arguments)
        return reply

    def open(self, cell: str, answers: dict[str, str], actions: list[Any]) -> bytes:
        """Make a cell's figure, and repeat what the student has done with it."""
        with redirect_stdout(Output()):
            name, arguments, keywords, moves = load(
                self.calls[cell], lambda: self.namespace(cell, answers)
            )
            session = Session(getattr(lrviz.figures, name)(*arguments, **keywords))
            for method, arguments, keywords in moves:
                getattr(session, method)(*arguments, **keywords)
            if actions:
                session.answer({"actions": actions})
            self.sessions[cell] = session
            return session.opening()

    def answer(self, cell: str, request: dict[str, Any]) -> bytes:
        with redirect_stdout(Output()):
            return self.sessions[cell].answer(request)

    def check(self, cell: str, answers: dict[str, str], exercise: str) -> bytes:
        """Run an exercise's cell. The verdict is None if it never got to its check."""
        namespace, output = self.namespace(cell, answers), Output()
        reply: dict[str, Any] = {"verdict": None, "failed": False}

        def check(name: str, answer: Any) -> None:
            with redirect_stdout(Output()):
                feedback = lrviz.exercises.check(name, answer)
            print(_unwrapped(feedback.text))
            if name == exercise:
                reply["verdict"] = feedback.verdict

        vars(lrviz)["check"] = check
        with redirect_stdout(output), redirect_stderr(output):
            try:
                value = execute(answers[cell], namespace, ANSWER.format(exercise))
                if value is not None:
                    print(repr(value))
            except BaseException as error:  # sys.exit too
                reply["failed"] = True
                print(_own_traceback(error))
        return json.dumps(reply | {"text": output.text.rstrip()}).encode()

    def namespace(self, cell: str, answers: dict[str, str]) -> Namespace:
        """The globals that Run All would have made by the time that it reached this cell."""
        namespace: Namespace = {"__name__": "__main__"}
        vars(lrviz)["check"] = lambda name, answer: None
        with redirect_stdout(Output()), redirect_stderr(Output()):
            for step in self.steps:
                if step.cell == cell:
                    break
                for source in [answers[step.cell]] if step.cell in answers else step.definitions:
                    with suppress(BaseException):  # an import of pandas, or an unfinished answer
                        execute(source, namespace, ANSWER.format(step.cell))
                for name, packed in () if step.cell in answers else step.values.items():
                    namespace.pop(name, None)
                    if packed:
                        with suppress(NameError):  # it holds a function that an answer dropped
                            namespace[name] = load(packed, lambda: namespace)
        lrviz.language(self.language)
        return namespace


def _unwrapped(feedback: str) -> str:
    """Its sentences on one line, for the page to wrap. Chinese has no space where a line broke."""
    return re.sub(r"\n(?! )", "", re.sub(r"(?<=[!-~])\n(?! )|\n(?=[!-~])", " ", feedback))


def _own_traceback(error: BaseException) -> str:
    """The error, under only those lines that the student can see."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename.startswith("<answer")]
    return "".join(traceback.format_list(own[-5:]) + traceback.format_exception_only(error))
