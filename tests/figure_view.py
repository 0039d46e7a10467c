"""Work a live figure in a page, as its user would."""

import io
import time

import numpy as np
from PIL import Image, ImageColor


def eventually(read, expected):
    """Wait until read() equals `expected` or, if that is a function, satisfies it."""
    holds = expected if callable(expected) else lambda value: value == expected
    deadline = time.monotonic() + 30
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
        self.sliders, self.scrubber = (
            root.locator(".slider [type=range]"),
            root.locator(".player input"),
        )
        self.numbers, self.notice = root.locator(".number"), root.locator(".notice")
        self.caption = root.locator(".caption").text_content
        self.readout = root.locator("output").text_content
        eventually(self.caption, bool)

    def click(self, name):
        self.root.get_by_role("button", name=name, exact=True).click()

    def drawing(self):
        return self.root.locator("canvas.marks").evaluate("(canvas) => canvas.toDataURL()")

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
    return View(notebook.figures.nth(index))
