"""A random table, written in a random mixture of ways, reads back the same."""

import csv
import io
from datetime import date, timedelta

import numpy as np
import pytest
from numpy.testing import assert_allclose

from lrviz.tables import prepare, read_table


@pytest.mark.parametrize("seed", range(80))
def test_a_table_reads_back_the_same(seed):
    rng = np.random.default_rng(seed)

    def pick(*options):
        return options[rng.integers(len(options))]

    m, sep = pick(6, 15, 80, 1200), pick(",", ";", "\t", "|", "，")
    numbers = (rng.normal(size=(m, 2)) * 10.0 ** rng.integers(1, 5, 2)).round(2)
    days = np.cumsum(rng.integers(1, 9, m))
    towns = np.resize(["Lyon", "Paris"], m)
    marks = str.maketrans(",.", pick(",.", " .", ".,", " ,") if sep != "，" else " .")
    styles = [pick("{}", "{} kg", "{}元/月", "$ {}", "{}%") for _ in range(2)]
    grouping, day_style = pick("", ","), pick("%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d %b %Y")

    def spell(values):
        plain = (f"{value:{grouping}.2f}".translate(marks) for value in values)
        return [style.format(text) for style, text in zip(styles, plain, strict=True)]

    first = date(2023, 1, 20) - timedelta(int(days[0]))
    rows = [
        [pick(town, town, town + " "), f"{first + timedelta(int(day)):{day_style}}", *spell(values)]
        for town, day, values in zip(towns, days, numbers, strict=True)
    ]
    names = ["town", "day", "面积", "y"]
    above = pick([], [["Sales in 2023"], []], [["# first try"], ["# checked"]])
    units = pick([], [["", "", "m²", "EUR"]])
    summaries = pick(
        [],
        [["Average", "", *spell(numbers.mean(axis=0))]],
        [["Total sales", "", *spell(numbers.sum(axis=0))]],
        [[], ["", "", *spell(numbers.sum(axis=0))]],
    )
    below = pick([], [[], ["Source: our survey"]])
    file = io.StringIO()
    writer = csv.writer(file, delimiter=sep, lineterminator=pick("\n", "\r\n"))
    writer.writerows([*above, names, *units, *rows, *summaries, *below])

    table = read_table(io.BytesIO(file.getvalue().encode(pick("utf-8", "utf-8-sig", "utf-16"))))
    X, y = prepare(table, "y")
    assert list(X) == ["town = Paris", "day", "面积"] and len(table) == m
    assert_allclose(np.c_[X, y], np.c_[towns == "Paris", days - days[0], numbers])


def test_random_rows_are_not_taken_for_summaries():
    rng = np.random.default_rng(0)
    for _ in range(300):
        values = rng.integers(1, rng.choice([4, 10, 100]), (rng.integers(3, 9), 2))
        text = "x,y\n" + "".join(f"{x},{y}\n" for x, y in values)
        assert read_table(io.StringIO(text)).to_numpy().tolist() == values.tolist()
