"""The verdict on each answer in answers.txt."""

import textwrap
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import lrviz
from lrviz.exercises import EXERCISES

ANSWERS = []
for block in Path(__file__).with_name("answers.txt").read_text("utf-8").split("\n\n")[1:]:
    head, *rows = block.splitlines()
    name = head.removeprefix("def ").split("(")[0]
    for row in rows:
        verdict, code = row.split(" | ")
        body = textwrap.indent(code.replace("⏎", "\n"), "  ")
        source = f"{head}\n{body}" if head.startswith("def ") else f"{name} = {code}"
        ANSWERS.append(pytest.param(name, source, verdict, id=f"{name}: {verdict}"))


def checked(name, source):
    x, y = lrviz.datasets.six_points()
    notebook = {"np": np, "lrviz": lrviz, "Fraction": Fraction, "Decimal": Decimal}
    notebook |= {"x": x, "y": y, "m": 6}
    exec(source, notebook)
    return lrviz.check(name, notebook[name])


@pytest.mark.parametrize(("name", "source", "verdict"), ANSWERS)
def test_verdict(name, source, verdict):
    assert checked(name, source).verdict == verdict


@pytest.mark.parametrize("name", EXERCISES)
def test_each_exercise_is_tried_on_right_and_wrong_answers(name):
    verdicts = [answer.values[2] for answer in ANSWERS if answer.values[0] == name]
    assert 3 <= verdicts.count("right") <= len(verdicts) - 5
