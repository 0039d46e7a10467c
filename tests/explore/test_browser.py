"""The live figures as a student meets them: in JupyterLab, by mouse and by keyboard."""

import io
import re
import time

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageColor

from lrviz import datasets, explore
from lrviz.pictures.palette import BOWL, GHOST, MODEL

IMPORTS = "import ipywidgets\nfrom lrviz import datasets, explore"
BALL = "figure = explore.ball()\nfigure"
FRAGILE = """
def draw(size):
    scene = inner.scene
    scene.caption = f"The ratio is {1 / size:g}."
    return scene

inner = explore.ball()
explore.Figure(draw, {"size": ipywidgets.IntSlider(1)})
"""


def eventually(read, expected):
    """Wait until read() equals `expected` or, if that is a function, satisfies it."""
    holds = expected if callable(expected) else lambda value: value == expected
    deadline = time.monotonic() + 15
    while not holds(value := read()):
        assert time.monotonic() < deadline, f"got {value!r:.300}, expected {expected!r:.300}"
        time.sleep(0.02)


def pixels(locator):
    return np.asarray(Image.open(io.BytesIO(locator.screenshot())).convert("RGB"), int)


def amount(picture, colour):
    return int((np.abs(picture - ImageColor.getrgb(colour)).max(axis=2) < 12).sum())


class View:
    """One figure on a page, with its controls."""

    def __init__(self, root):
        self.root, self.page = root, root.page
        self.stage, self.handles = root.locator(".stage"), root.locator(".handle")
        self.sliders, self.scrubber = root.locator(".noUi-handle"), root.locator(".player input")
        self.caption = root.locator(".caption").text_content
        self.readout = root.locator("output").text_content
        eventually(self.caption, bool)

    def click(self, name):
        self.root.get_by_role("button", name=name, exact=True).click()

    def drawing(self):
        return self.root.locator("canvas").evaluate("(canvas) => canvas.toDataURL()")

    def frame(self):
        return int(self.scrubber.input_value())

    def says(self, words):
        eventually(self.caption, lambda caption: words in caption)

    def drag(self, thing, dx, dy, steps=5):
        thing.hover()
        x, y = centre(thing)
        self.page.mouse.down()
        self.page.mouse.move(x + dx, y + dy, steps=steps)
        self.page.mouse.up()


def centre(locator):
    box = locator.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def view(notebook, index=0):
    return View(notebook.page.locator(".jp-OutputArea-output .widget-vbox").nth(index))


@pytest.fixture(scope="module")
def shared(lab):
    with lab.open(IMPORTS, BALL, "points = explore.squares()\npoints", height=1400) as notebook:
        notebook.run_all()
        yield notebook


@pytest.fixture
def notebook(shared):
    """The same tab for most tests, as opening one takes seconds; each gets fresh figures."""
    shared.problems.clear()
    shared.run_all()
    yield shared
    assert shared.problems == []


@pytest.fixture
def ball(notebook):
    return view(notebook)


def test_the_backdrop_shows_its_marks_as_well_as_its_axes(ball):
    assert amount(pixels(ball.stage), BOWL) > 1000  # the parabola


def test_a_key_press_on_a_slider_redraws_without_moving_anything(ball):
    before, place = ball.drawing(), ball.sliders.last.bounding_box()
    ball.sliders.first.press("ArrowRight")
    ball.says("α = 0.095: it overshoots")
    assert ball.drawing() != before
    assert ball.sliders.last.bounding_box() == place
    ball.sliders.first.press("ArrowLeft")
    eventually(ball.drawing, before)


def test_the_next_notch_needs_no_answer_from_the_kernel(notebook, ball):
    notebook.python("None", setup="explore.figure.QUICK = 60")  # however slow this machine is
    ball.sliders.first.press("ArrowLeft")
    ball.says("α = 0.08:")
    notebook.python(
        "None", setup="figure.controls['learning_rate'].unobserve(figure._refresh, 'value')"
    )
    ball.sliders.first.press("ArrowLeft")
    ball.says("α = 0.07:")
    assert notebook.python("figure.scene.settings") == "α = 0.08"


def test_the_rate_slider_lands_exactly_on_the_lessons_rates(notebook, ball):
    stories = {}
    ball.sliders.first.press("Home")
    ball.says("α = 0.001:")
    while True:
        rate, caption = notebook.python("figure.controls['learning_rate'].value"), ball.caption()
        stories[rate] = caption
        if rate >= 0.1:
            break
        ball.sliders.first.press("ArrowRight")
        eventually(ball.caption, caption.__ne__)
    assert "too slowly" in stories[0.001]
    assert "in one step" in stories[0.05]
    assert "for ever" in stories[0.1]


@pytest.mark.parametrize(("rate", "below"), [(0.0123, 0.012), (0.0873, 0.08), (0.5, 0.25)])
def test_a_rate_set_from_code_becomes_a_stop_on_the_slider(notebook, ball, rate, below):
    notebook.python("None", setup=f"figure.controls['learning_rate'].value = {rate}")
    ball.says(f"α = {rate}:")
    eventually(ball.root.locator(".widget-readout").first.text_content, str(rate))
    ball.sliders.first.press("ArrowLeft")
    ball.says(f"α = {below}:")
    ball.sliders.first.press("ArrowRight")
    ball.says(f"α = {rate}:")


def test_a_handle_follows_the_mouse_and_the_arrow_keys(notebook):
    squares = view(notebook, 1)
    point = squares.handles.nth(1)
    place, caption = centre(point), squares.caption()
    squares.drag(point, 60, -90)
    eventually(lambda: np.abs(centre(point) - place - [60, -90]).max(), lambda miss: miss < 5)
    assert squares.caption() != caption

    def position():
        return notebook.python("points.controls['points'].value[0]")

    x, y = position()
    point.press("ArrowDown")
    eventually(position, [x, pytest.approx(y - 0.1)])
    assert notebook.page.locator(".jp-Cell.jp-mod-active .handle:focus").count() == 1


def test_a_fast_drag_ends_on_its_last_value(notebook, ball):
    ball.drag(ball.sliders.first, -600, 0, steps=60)
    ball.says("α = 0.001:")
    ball.drag(ball.handles.first, -800, 0, steps=60)
    eventually(lambda: notebook.python("figure.controls['start'].value"), -12)
    ball.scrubber.fill("0")
    eventually(ball.readout, lambda words: "w = -12," in words.replace("−", "-"))
    ball.says("α = 0.001:")


def test_a_slider_never_pulls_its_handle_back(notebook, ball):
    record = "seen = []; figure.controls['start'].observe(lambda c: seen.append(c.new), 'value')"
    notebook.python("None", setup=record)
    ball.drag(ball.handles.first, -700, 0, steps=80)
    eventually(lambda: notebook.python("seen[-1:]"), [-12])
    seen = notebook.python("seen")
    assert len(seen) > 3
    assert seen == sorted({round(value, 1) for value in seen}, reverse=True)


def check_the_player(figure):
    end, last = figure.drawing(), figure.frame()
    figure.click("Play")
    eventually(figure.frame, lambda frame: 2 <= frame < last)
    figure.click("Pause")
    paused, still = figure.frame(), figure.drawing()
    figure.page.wait_for_timeout(450)
    assert figure.drawing() == still != end
    figure.click("Step forward")
    assert figure.frame() == paused + 1
    figure.click("Step back")
    assert figure.drawing() == still
    figure.scrubber.fill("7")
    assert figure.readout().startswith("step 7:")
    figure.scrubber.press("ArrowRight")
    assert figure.readout().startswith("step 8:")
    figure.scrubber.fill(str(last - 1))
    figure.click("Play")
    eventually(figure.root.locator(".play").text_content, "Play")
    assert figure.drawing() == end


def test_playback_never_troubles_the_kernel(notebook, ball):
    notebook.page.evaluate("""() => {
      window.sent = 0;
      jupyterapp.shell.currentWidget.sessionContext.session.kernel.anyMessage.connect(
        (_, { direction, msg }) => { sent += direction === "send" && msg.channel === "shell"; });
    }""")
    check_the_player(ball)
    assert notebook.page.evaluate("sent") == 0
    ball.click("one step")
    eventually(lambda: notebook.page.evaluate("sent"), bool)  # so the counter does count


def test_presets_pin_and_reset(ball):
    first = ball.drawing()
    ball.click("one step")
    ball.says("α = 0.05: it lands on the minimum in one step")
    plain = amount(pixels(ball.stage), GHOST)
    ball.click("zigzag")
    ball.click("pin this run")
    ball.click("one step")
    eventually(lambda: amount(pixels(ball.stage), GHOST), lambda grey: grey > plain + 300)
    ball.click("reset")
    eventually(ball.drawing, first)
    eventually(ball.root.get_by_text("pin this run").count, 1)


def test_the_picture_fits_a_narrower_window(notebook, ball):
    def widths():
        return ball.root.locator("canvas").evaluate("(c) => [c.width, c.clientWidth]")

    wide, size = widths()[0], notebook.page.viewport_size
    notebook.page.set_viewport_size(size | {"width": 700})
    try:
        eventually(widths, lambda pair: pair[0] == pair[1] < min(wide, 700))
        assert amount(pixels(ball.stage), MODEL) > 200
        assert ball.root.evaluate("(box) => box.scrollWidth <= box.clientWidth")
    finally:
        notebook.page.set_viewport_size(size)


def test_running_a_cell_again_leaves_nothing_behind(notebook):
    count = "len(ipywidgets.widgets.widget._instances)"
    before = notebook.python(count)
    for _ in range(3):
        notebook.run(1)
    assert notebook.python(count) == before
    eventually(notebook.figures.count, 2)
    view(notebook).click("bounces")
    view(notebook).says("α = 0.1:")


def test_two_views_a_reload_and_a_restart(lab):
    with lab.open(IMPORTS, BALL, "figure", height=1400) as notebook:
        notebook.run_all()
        one, other = view(notebook), view(notebook, 1)
        one.click("one step")
        other.says("α = 0.05:")
        drawing = one.drawing()
        assert other.drawing() == drawing

        notebook.reload()
        eventually(view(notebook).caption, lambda caption: "α = 0.05:" in caption)
        other.sliders.first.press("ArrowRight")
        one.says("α = 0.06:")
        assert notebook.problems == []

        notebook.restart()
        notebook.run_all()
        one.says("α = 0.09:")
        one.click("diverges")
        other.says("it diverges")


def test_a_dark_theme_on_a_dense_screen(lab):
    with lab.open(IMPORTS, BALL, density=2) as notebook:
        notebook.run_all()
        ball = view(notebook)
        sharp = "(canvas) => Math.abs(canvas.width - 2 * canvas.clientWidth) <= 1"
        eventually(lambda: ball.root.locator("canvas").evaluate(sharp), True)

        def margin():  # the first panel's y axis and its labels: only the backdrop draws there
            picture = pixels(ball.stage)
            return picture[: len(picture) // 2, : picture.shape[1] // 14].mean(axis=2)

        eventually(margin, lambda grey: np.median(grey) > 200 and (grey < 80).sum() > 200)
        notebook.command("apputils:change-theme", theme="JupyterLab Dark")
        eventually(margin, lambda grey: np.median(grey) < 60 and (grey > 180).sum() > 200)
        assert notebook.problems == []


def test_an_error_in_drawing_shows_in_the_figure_and_then_clears(lab):
    with lab.open(IMPORTS, FRAGILE) as notebook:
        notebook.run_all()
        figure = view(notebook)
        figure.sliders.first.press("ArrowLeft")
        figure.says("ZeroDivisionError")
        figure.sliders.first.press("ArrowRight")
        eventually(figure.caption, "The ratio is 1.")


@pytest.mark.parametrize("name", ["x", "</script><b>$x$"])
def test_a_saved_page_plays_with_no_network(lab, tmp_path, name):
    x, y = datasets.six_points()
    figure = explore.batch_descent(pd.DataFrame({name: x}), y)
    figure.scene.title = figure.scene.caption = f"About {name}"
    figure.save(tmp_path / "x.html")
    figure.close()
    with lab.browser.new_context(offline=True) as context:
        page, requests, problems = context.new_page(), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: problems.append(error))
        page.goto((tmp_path / "x.html").as_uri())
        saved = View(page.locator("main"))
        check_the_player(saved)
        assert page.title() == saved.caption() == f"About {name}"
        assert page.locator("b").count() == 0
        assert saved.root.locator("img").evaluate("(image) => image.naturalWidth") > 0
        assert [url for url in requests if not re.match("file:|data:", url)] == problems == []
