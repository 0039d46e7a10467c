"""The canvas and matplotlib draw the same scenes alike."""

import io

import numpy as np
import pytest
from every_figure import describe
from PIL import Image, ImageFilter

from lrviz import figures


@pytest.fixture(scope="module")
def page(lab):
    with lab.browser.new_context(viewport={"width": 1016, "height": 900}) as context:
        yield context.new_page()


def blurred(image, height):
    image = image.convert("RGB").resize((1000, round(1000 * image.height / image.width)))
    return np.asarray(image.crop((0, 0, 1000, height - 8)).filter(ImageFilter.BoxBlur(3)), float)


def unlike(one, other):
    """How many pixels differ by more than smoothing and half a pixel's shift explain."""
    return int((np.abs(one - other).max(axis=2) > 60).sum())


@pytest.mark.parametrize("name", [*figures.__all__, "two features"])
def test_the_same_picture(page, name, tmp_path):
    scene = describe(name).scene()
    scene.save(tmp_path / "page.html")
    page.goto((tmp_path / "page.html").as_uri())
    for frame in (len(scene.readouts) - 1, 1) if scene.readouts else (-1,):
        if frame >= 0:
            page.locator(".player input").fill(str(frame))
        scene.save(tmp_path / "still.png", frame)
        shots = io.BytesIO(page.locator(".stage").screenshot()), tmp_path / "still.png"
        canvas, still = (blurred(Image.open(shot), scene.height) for shot in shots)
        assert unlike(canvas, still) < 40
    assert unlike(canvas, np.roll(still, 6, axis=0)) > 200  # so the measure does see a fault
