"""Lesson 9's panel, without a browser."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lrviz

NAMES = ["面积 <b>", 'it\'s "$5$"', "price"]


def table(m=40):
    a, b = np.random.default_rng(0).integers(0, 99, (2, m))
    return pd.DataFrame(dict(zip(NAMES, [a, b, 2 * a - 3 * b + 10], strict=True)))


def upload(bench, content, name="upload.csv"):
    bench._receive({"name": name, "size": len(content)}, [memoryview(content)])


@pytest.mark.parametrize("m", [5, 40])
def test_the_code_shown_repeats_the_fit(m, tmp_path):
    table(m).to_csv(tmp_path / "it's.csv", sep=";", index=False)
    bench = lrviz.explore.your_data(tmp_path / "it's.csv")
    assert_allclose(bench.fit.coef, [2, -3])
    bench.controls["target"].value = NAMES[0]
    assert bench.controls["features"].value == tuple(NAMES[1:])
    bench.controls["features"].value = ["price"]
    namespace = {}
    exec(bench.code, namespace)
    assert repr(namespace["fit"]) == repr(bench.fit)
    assert bench.fit.names == ("price",)


def test_names_stay_text_and_nothing_goes_unmentioned():
    df = table().assign(when=pd.Timestamp(2020, 1, 1)).astype({"price": float})
    df.loc[:2, "price"] = np.nan
    bench = lrviz.explore.your_data(df)
    page = bench._results.value + bench._listing.value
    assert "面积 &lt;b&gt;" in page and "<b>" not in page
    assert "Left out 3 of 40 rows" in page and "holds dates" in page


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "neither text nor"),
        (b"a\n1\n2\n3\n", "at least 2 columns"),
        (b"a,b\n1,2\n", "at least 2 rows"),
        (b"1,2\n" * 3_000_000, "12.0 MB"),
    ],
    ids=["empty", "picture", "one column", "one row", "too large"],
)
def test_a_bad_upload_gets_a_message_and_the_next_one_works(content, words):
    bench = lrviz.explore.your_data()
    upload(bench, content)
    assert words in bench.message
    assert bench.fit is None and bench.descent is None
    upload(bench, b"a\tb\n1\t3\n2\t5\n4\t9\n", name="")
    assert_allclose(bench.fit.coef, [2])


def test_an_ambiguous_file_is_settled_from_a_menu():
    bench = lrviz.explore.your_data()
    upload(bench, b"a\tb\n1,500\t3\n2,500\t5\n4,500\t9\n")
    assert "decimal=" in bench.message
    bench.controls["decimal"].value = ","
    assert_allclose(bench.fit.coef, [2])
    assert "decimal=','" in bench.code


def test_a_large_table_is_fitted_whole_and_drawn_in_part():
    df = table(60_000)
    bench = lrviz.explore.your_data(df)
    assert "48,000" in bench._results.value
    assert "20,000 of 48,000 rows" in bench.descent.scene.caption
    assert "2,000 of 12,000 rows" in bench.residuals.scene.caption
