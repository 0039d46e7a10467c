"""Every live figure without a browser: its controls, its numbers and its exports."""

import itertools
from xml.etree import ElementTree

import ipywidgets
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from PIL import Image

import lrviz
from lrviz import explore
from lrviz.pictures import fonts
from lrviz.pictures.packing import pack

SIX, LINE = lrviz.datasets.six_points(), lrviz.datasets.noisy_line()
BIRDS = lrviz.datasets.penguins().dropna()
TWO = BIRDS[["flipper_length_mm", "bill_depth_mm"]], BIRDS["body_mass_g"]
FIGURES = {
    "fit_by_hand": explore.fit_by_hand,
    "squares": explore.squares,
    "stray_point": explore.stray_point,
    "normal_equation": explore.normal_equation,
    "ball": explore.ball,
    "slices": lambda: explore.slices(*SIX),
    "batch_descent": lambda: explore.batch_descent(*SIX),
    "descent": lambda: explore.descent(*LINE),
    "race": lambda: explore.race(*LINE),
    "fan": lambda: explore.fan(*LINE),
    "scaling": lambda: explore.scaling(*TWO),
    "collinearity": explore.collinearity,
    "two features": lambda: explore.descent(*TWO, standardize=True, clip=2),
    "raw features": lambda: explore.descent(*TWO),
    "exact line": lambda: explore.descent([500, 1000, 1500], [1, 2, 3]),
    "constant x": lambda: explore.descent([3, 3, 3], [1, 2, 4]),
    "zero y": lambda: explore.descent([1, 2], [0, 0]),
    "wide": lambda: explore.descent(np.random.default_rng(0).normal(size=(3, 8)), [1, 2, 4]),
}


def extremes(control):
    if isinstance(control, ipywidgets.SelectionSlider):
        return control.options[0][1], control.options[-1][1]
    return (False, True) if isinstance(control, ipywidgets.Checkbox) else (control.value,)


def paths(figure):
    return [mark.points for marks in figure.scene.marks.values() for mark in marks if mark.is_path]


def assert_sound(figure):
    assert figure.error == ""
    assert " nan" not in figure.scene.caption and " inf" not in figure.scene.caption
    assert not np.isinf(np.frombuffer(pack(figure.scene)[1], "<f4")).any()
    for mark in itertools.chain(*figure.scene.marks.values()):
        if mark.spans is not None:
            assert len(mark.spans) == len(figure.scene.readouts)
            assert mark.spans.max() <= len(mark.points)


def test_no_figure_is_left_untested():
    assert set(explore.__all__) - set(FIGURES) == {"Figure", "your_data"}


@pytest.mark.parametrize("name", FIGURES)
def test_every_extreme_preset_and_drag(name, tmp_path):
    figure = FIGURES[name]()
    first = pack(figure.scene)
    for values in itertools.product(*map(extremes, figure.controls.values())):
        for control, value in zip(figure.controls.values(), values, strict=True):
            control.value = value
        assert_sound(figure)
    figure.save(tmp_path / "extreme.png")
    for preset in figure.presets:
        figure.preset(preset)
        assert_sound(figure)
    for index, x, y in itertools.product(range(len(figure.scene.handles)), (0, 999), (0, 999)):
        figure._canvas.pointer = [index, x, y, 0]
        assert_sound(figure)
    assert pack(figure.scene) != first
    figure.reset()
    assert pack(figure.scene) == first


@pytest.mark.parametrize(("rate", "size"), [(0.1, 200), (0.0123, 7), (0.3, 50)])
def test_the_picture_is_the_solvers_run(rate, size):
    figure = explore.descent(*LINE, seed=4)
    figure.controls["learning_rate"].value = rate
    figure.controls["batch_size"].value = size
    run = lrviz.gradient_descent(*LINE, rate, size, epochs=10, seed=4)
    path, losses = paths(figure)
    assert_allclose(path, run.path)
    assert_allclose(losses[:, 1], run.losses)


def test_the_lit_points_are_the_batch_that_made_the_step():
    figure = explore.descent(*LINE)
    figure.set(learning_rate=0.1, batch_size=5)
    lit, path = next(iter(figure.scene.marks.values()))[-1], paths(figure)[0]
    x, y = lit.points[slice(*lit.spans[3])].T
    residuals = path[2] @ [np.ones(5), x] - y
    assert_allclose(path[3], path[2] - 0.1 * np.array([residuals.mean(), residuals @ x / 5]))


def test_the_held_out_curve_is_the_held_out_loss():
    X, y = (np.asarray(part, float) / 100 for part in TWO)
    figure = explore.descent(X[:200], y[:200], held_out=(X[200:], y[200:]))
    figure.set(learning_rate=0.1, batch_size=20)
    run = lrviz.gradient_descent(X[:200], y[:200], 0.1, 20, epochs=10)
    assert figure.scene.readouts[-1].endswith(f"{lrviz.mse(y[200:], run.predict(X[200:])):.4g}")


@pytest.mark.parametrize(
    ("preset", "rate", "words"),
    [
        ("too small", 0.001, "too slowly"),
        ("one step", 0.05, "in one step"),
        ("zigzag", 0.09, "overshoots, but converges"),
        ("bounces", 0.1, "for ever"),
        ("diverges", 0.105, "diverges"),
    ],
)
def test_the_balls_regimes(preset, rate, words):
    figure = explore.ball()
    figure.preset(preset)
    assert words in figure.scene.caption
    assert_allclose(paths(figure)[0][:, 0], 0.795 + 10.205 * (1 - 20 * rate) ** np.arange(41))


@pytest.mark.parametrize("name", ["batch_descent", "descent", "two features"])
def test_presets_do_what_they_are_called(name):
    figure = FIGURES[name]()
    for preset, words in [
        ("too small", "too slowly"),
        ("zigzag", "converg"),
        ("diverges", "diverges"),
    ]:
        figure.preset(preset)
        assert words in figure.scene.caption


def test_stacked_points_have_no_single_answer():
    figure = explore.normal_equation()
    figure.preset("stacked at one x")
    assert "No single answer: every x is 3" in figure.scene.caption


@pytest.mark.parametrize(
    ("sign", "words"), [(-1, "follows the right path"), (1, "climbs"), (-0.5, "does not follow")]
)
def test_a_students_step_drives_the_figure(sign, words):
    def step(x, y, w, b, alpha):
        r = w * x + b - y
        return w + sign * alpha * np.mean(r * x), b + sign * alpha * np.mean(r)

    assert words in explore.batch_descent(*SIX, step=step).scene.caption
    assert words in explore.ball(lambda w, a, slope: w + sign * a * slope(w)).scene.caption


@pytest.mark.parametrize(
    ("step", "words"),
    [(lambda *_: ..., "not attempted"), (lambda *_: None, "nothing"), (lambda: 0, "TypeError")],
)
def test_a_broken_step_is_reported_in_the_caption(step, words):
    assert words in explore.batch_descent(*SIX, step=step).scene.caption
    assert words in explore.ball(step).scene.caption


def test_a_pinned_run_stays_until_reset():
    figure = explore.ball()
    pinned = paths(figure)[0]
    figure.pin()
    figure.preset("too small")
    assert_allclose(next(iter(figure.scene.marks.values()))[0].points, pinned)
    assert "pinned: α = 0.09".encode("unicode_escape").decode() in pack(figure.scene)[0]
    figure.reset()
    assert "pinned" not in pack(figure.scene)[0]


def test_the_scenes_sent_ahead_are_the_ones_the_slider_will_reach(monkeypatch):
    monkeypatch.setattr(explore.figure, "QUICK", 60)
    figure = explore.descent(*LINE)
    slider, canvas = figure.controls["batch_size"], figure._canvas
    slider.index += 1
    for move in (1, 1, -1):
        promised = canvas.ahead["scenes"][str(slider.index + move)]
        slider.index += move
        assert canvas.scene == promised
    figure.controls["decay"].value = True
    assert canvas.ahead == {}


def test_closing_leaves_no_widget_behind():
    live = ipywidgets.widgets.widget._instances
    before = set(live)
    for make in (FIGURES["descent"], explore.squares, explore.your_data):
        make().close()
    assert set(live) == before


def test_exports(tmp_path):
    figure = explore.ball()
    for name in ("a.PNG", "a.svg", "a.pdf", "a.gif"):
        figure.save(str(tmp_path / name))
    figure.save(tmp_path / "first.png", frame=0)
    assert ElementTree.parse(tmp_path / "a.svg").getroot().tag.endswith("svg")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 41
        frames = [np.asarray(gif.seek(i) or gif.convert("L"), float) for i in (0, 40)]
    assert [frame[0, 0] for frame in frames] == [255, 255]
    for name, same, other in [("first.png", *frames), ("a.PNG", *frames[::-1])]:
        with Image.open(tmp_path / name) as png:
            still = np.asarray(png.convert("L").resize(same.shape[::-1]), float)
        assert np.abs(still - same).mean() < np.abs(still - other).mean()


def test_a_bad_export_changes_nothing(tmp_path):
    figure, kept = explore.ball(), tmp_path / "kept.png"
    kept.write_text("mine")
    with pytest.raises(ValueError, match=r"must end in \.png"):
        figure.save(tmp_path / "a.mp4")
    with pytest.raises(FileNotFoundError, match="no folder"):
        figure.save(tmp_path / "missing" / "a.png")
    with pytest.raises(ValueError, match="frame must be from 0 to 40"):
        figure.save(kept, frame=41)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_names_are_not_read_as_mathematics_or_markup(tmp_path):
    name = r"$\frac{ <b>'$"
    explore.descent(pd.Series(SIX[0], name=name), SIX[1]).save(tmp_path / "a.svg")
    parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True))
    drawn = [node.text or "" for node in ElementTree.parse(tmp_path / "a.svg", parser).iter()]
    assert any(name.replace("<b>", "&lt;b&gt;") in text for text in drawn)


def test_chinese_names_use_an_installed_font(caplog, recwarn, tmp_path):
    if fonts.families("月租")[1]:
        pytest.skip("no CJK font is installed")
    explore.descent(pd.Series(SIX[0], name="月租"), SIX[1]).save(tmp_path / "a.png")
    assert not caplog.messages and not [w for w in recwarn if "Glyph" in str(w.message)]


def test_with_no_such_font_it_says_once_what_to_install(monkeypatch, caplog, recwarn, tmp_path):
    monkeypatch.setattr(fonts, "_installed", list)
    fonts._say_what_to_install.cache_clear()
    explore.descent(pd.Series(SIX[0], name="月租"), SIX[1]).save(tmp_path / "a.png")
    assert ["Noto Sans CJK" in message for message in caplog.messages] == [True]
    assert not [w for w in recwarn if "Glyph" in str(w.message)]
