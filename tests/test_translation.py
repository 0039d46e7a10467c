"""The package's catalogues are complete, and no English reaches a reader of Chinese."""

import ast
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from every_figure import CALLS, SIX, describe

import lrviz
from editions import catalogues
from lrviz import pictures
from lrviz.exercises import EXERCISES
from lrviz.figures.shared.controls import Slider, Switch
from lrviz.figures.shared.session import Session
from lrviz.pictures.axes import axes
from lrviz.pictures.packing import words
from lrviz.pictures.text import width_of, wrap
from lrviz.translation import LOCALES, sentences, tr

PACKAGE = LOCALES.parent
CHINESE = LOCALES / "zh/LC_MESSAGES/lrviz.po"
NOTATION = {"MSE", "RMSE", "SGD", "Adam", "max", "min", "det"}
WORD = re.compile(r"[A-Za-z][A-Za-z_]{2,}")
HAN = "[\u4e00-\u9fff]"
SLIP = re.compile(rf"[。，：；？] |{HAN}[:;?]|{HAN}, B|{HAN}\.(?!\w)|\w\. {HAN}")


@pytest.fixture
def chinese():
    lrviz.language("zh")
    yield
    lrviz.language("en")


@pytest.fixture(scope="module")
def code_names():
    """What the Chinese messages themselves quote, such as learning_rate and np.ravel."""
    quoted = " ".join(str(message.string) for message in catalogues.read(CHINESE) if message.id)
    return NOTATION | set(WORD.findall(re.sub(r"\{.*?\}", " ", quoted)))


def assert_chinese(text, allowed=NOTATION):
    assert set(WORD.findall(text)) <= allowed, text
    assert not SLIP.search(text), text


def texts(scene):
    marks = [m for panel, moving in scene.marks.items() for m in axes(panel) + panel.still + moving]
    names = [handle.name for handle in scene.handles]
    return {repr(scene), *scene.readouts[:1], *names, *(mark.text for mark in marks)}


@pytest.mark.parametrize("path", catalogues.package_catalogues(), ids=lambda p: p.parts[-3])
def test_a_catalogue_matches_the_source_and_its_compiled_form(path, tmp_path):
    copy = Path(shutil.copy(path, tmp_path))
    assert catalogues.update(copy, catalogues.extracted(PACKAGE)) == []
    for suffix in (".po", ".mo"):
        same = copy.with_suffix(suffix).read_bytes() == path.with_suffix(suffix).read_bytes()
        assert same, "Run: python -m editions.catalogues"


def test_a_new_language_a_reworded_message_and_a_wrong_placeholder_are_listed(tmp_path):
    path = tmp_path / "fr/LC_MESSAGES/lrviz.po"

    def faults(message):
        (tmp_path / "code.py").write_text(f"tr({message!r}, n=1)")
        return [f.split()[0] for f in catalogues.update(path, catalogues.extracted(tmp_path))]

    def edit(old, new):
        path.write_text(new.join(path.read_text("utf-8").rsplit(old, 1)), "utf-8")

    assert faults("It has {n:,} rows.") == ["not"]
    edit('msgstr ""', 'msgstr "Il a {n} lignes."')
    assert faults("It has {n:,} rows.") == ["placeholders"]
    edit("{n}", "{n:,}")
    assert faults("It has {n:,} rows.") == []
    assert b"lignes" in path.with_suffix(".mo").read_bytes()
    assert faults("It has {n:,} columns.") == ["fuzzy"]
    assert b"lignes" not in path.with_suffix(".mo").read_bytes()


def test_every_sentence_in_the_source_is_a_message():
    """This reaches the errors that no other test provokes."""
    known = {form for m in catalogues.extracted(PACKAGE) for form in np.atleast_1d(m.id)}
    sentence = re.compile(r"\b(?!None)[A-Z][a-z]* [a-z]+ |[a-z]{2} [a-z]+[.?]( |$)")
    unmarked = []
    for path in PACKAGE.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        strings = [n.value for n in nodes if isinstance(n, ast.Constant) and n not in docstrings]
        unmarked += [s for s in map(str, strings) if sentence.search(s) and s not in known]
    assert unmarked == []


def test_the_language_switches_back_and_an_unknown_one_changes_nothing(chinese):
    with pytest.raises(ValueError, match="没有 'xx'"):
        lrviz.language("xx")
    assert (lrviz.language(), tr("Play")) == ("zh", "播放")
    lrviz.language("en")
    assert (lrviz.language(), tr("Play")) == ("en", "Play")


def test_sentences_are_spaced_as_their_script_wants():
    assert sentences("One.", "", "Two?") == "One. Two?"
    assert sentences("一。", "", "二？", "三。") == "一。二？三。"


def test_chinese_wraps_by_width_and_no_line_starts_with_closing_punctuation():
    text = "相关系数 0.95，条件数为（约）39.0：重新拟合得到的权重波动很大。" * 3
    for room in range(90, 400, 7):
        lines = wrap(text, 15, room)
        assert "".join(lines).replace(" ", "") == text.replace(" ", "")
        assert max(width_of(line, 15) for line in lines) <= room
        assert not [line for line in lines if line[0] in "，。：）" or line[-1] == "（"]


@pytest.mark.parametrize("name", CALLS)
def test_a_figure_is_in_chinese_under_its_english_names(name, request):
    english = describe(name)
    request.getfixturevalue("chinese")
    plain = describe(name)
    assert (list(plain.controls), plain.presets) == (list(english.controls), english.presets)
    settings, said = [{}, *plain.presets.values()], set(map(tr, plain.presets))
    for key, control in plain.controls.items():
        said.add(getattr(control, "label", ""))
        if isinstance(control, Slider):
            stops = control.stops[:: len(control.stops) // 6 + 1] + control.stops[-1:]
            settings += [{key: stop} for stop in stops]
        elif isinstance(control, Switch):
            settings.append({key: not control.value})
    for values in settings:
        scene = plain.scene(**values)
        said |= {scene.settings, *texts(scene)}
    session = Session(plain)
    session.pin()
    for text in said | texts(session.scene):
        assert_chinese(text)


def test_the_stills_and_the_buttons_are_in_chinese(chinese):
    a, b, c = np.random.default_rng(0).normal(size=(3, 5000))
    stills = {
        "bowl_3d": SIX,
        "bowl_axes": SIX,
        "curves": ({"甲": [1, 2]}, [1, 2], "轮次", "MSE", "说明。"),
        "error_map": (a - 120, b + 37, c),
        "projection": (),
        "residuals": (a, b),
        "weights": ([1, -2], "甲乙", "说明。"),
    }
    for name in pictures.__all__:
        for text in texts(getattr(pictures, name)(*stills[name])):
            assert_chinese(text)
    for key, text in words().items():
        assert key == "language" or re.search(HAN, text)


@pytest.mark.parametrize("name", EXERCISES)
def test_feedback_is_in_chinese_and_its_verdict_in_english(name, code_names, request):
    exercise = EXERCISES[name]
    answers = [..., "文", exercise.reference, *(mistake.answer for mistake in exercise.mistakes)]
    verdicts = [lrviz.check(name, answer).verdict for answer in answers]
    request.getfixturevalue("chinese")
    arguments = {key for given in exercise.inputs for key in given}
    for answer, verdict in zip(answers, verdicts, strict=True):
        feedback = lrviz.check(name, answer)
        assert feedback.verdict == verdict
        # Python's own error, and the line that raised it, stay as they are.
        ours = feedback.text.partition("\n  错误")[0]
        allowed = code_names | arguments | {*WORD.findall(name), "nan", "inf", "function"}
        assert set(WORD.findall(ours)) <= allowed, ours
        assert not SLIP.search(ours.partition("\n  ")[0]), ours


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ({}, "converged"),
        ({"learning_rate": 1}, "diverged"),
        ({"learning_rate": 0.01, "epochs": 2}, "stopped"),
    ],
)
def test_a_run_is_told_in_chinese_and_its_status_in_english(options, status, code_names, chinese):
    run = lrviz.gradient_descent(*SIX, **options)
    assert run.status == status
    assert_chinese(run.message, code_names)
    assert set(WORD.findall(repr(run))) <= code_names


def test_errors_are_in_chinese(code_names, chinese, tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n1,2\n3,4,5\n6,7\n")
    for mistake in [
        lambda: lrviz.least_squares([1, np.nan], [1, 2]),
        lambda: lrviz.least_squares(pd.Series([1, 2]), pd.Series([1, 2], [1, 0])),
        lambda: lrviz.gradient_descent(*SIX, learning_rate=-1),
        lambda: lrviz.read_table(tmp_path / "t.csv"),
        lambda: lrviz.prepare(pd.DataFrame({"a": [1, 2], "b": [3, 5]}), target="c"),
    ]:
        with pytest.raises(ValueError, match=HAN) as caught:
            mistake()
        assert_chinese(str(caught.value), code_names)


@pytest.mark.parametrize(
    "table",
    [
        "面积,区,编号,价格\n"
        + "".join(f"{i * i % 7},{'东西'[i % 2]},{i},{i % 5}\n" for i in range(1, 30))
        + ",东,30,3\n",
        "1;2\n2;5\n3;4\n",
        "甲,乙\n",
    ],
    ids=["notes", "no names", "no rows"],
)
def test_lesson_9s_panel_is_in_chinese(table, code_names, chinese, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("表.csv").write_text(table, "utf-8")
    bench = lrviz.explore.your_data("表.csv")
    todo, said = [bench.widget], []
    while todo:
        state = (widget := todo.pop()).get_state()
        todo += getattr(widget, "children", ())
        said += [state.get("description", ""), state.get("placeholder", "")]
        said += [*state.get("titles", ()), *state.get("_options_labels", ())]
        if type(widget).__name__ == "HTML":
            said += re.split(r"<pre.*?</pre>|<.*?>", widget.value, flags=re.DOTALL)
    bench.close()
    assert "残差" in said and any("表.csv：" in text for text in said)
    for text in said:
        assert_chinese(text, code_names | {"ascii", "utf", "column"})
