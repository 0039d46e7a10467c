"""Work a figure's controls in the browser, and time what follows."""

import random
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "tests"))
from lab import start  # noqa: E402

__all__ = ["SETUP", "Stopwatch", "start"]

SETUP = f"""
import sys
sys.path.append({str(HERE)!r})
from lrviz import datasets, explore
six, noisy, housing = datasets.six_points(), datasets.noisy_line(), datasets.california_housing()
birds = datasets.penguins().dropna()
penguins = birds[["flipper_length_mm", "bill_depth_mm"]], birds["body_mass_g"]
"""


class Stopwatch:
    def __init__(self, notebook):
        self.page = notebook.page
        self.page.evaluate((HERE / "stopwatch.js").read_text(encoding="utf-8"))

    def cell(self, index):
        cell = self.page.locator(".jp-Notebook .jp-Cell").nth(index)
        cell.evaluate("(cell) => cell.scrollIntoView()")
        self.page.wait_for_timeout(150)
        return cell

    def presses(self, slider, count):
        """Milliseconds for each of `count` presses, down a notch and back by turns."""
        slider.focus()
        keys = "ArrowLeft", "ArrowRight"
        if float(slider.get_attribute("aria-valuenow")) == 0:
            keys = keys[::-1]
        return self._time(lambda i: self.page.keyboard.press(keys[i % 2]), count)

    def drags(self, handle, count):
        handle.hover()
        box = handle.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.down()
        times = self._time(
            lambda i: self.page.mouse.move(x + 12 * (~i % 2), y + 12 * (~i % 2)), count
        )
        self.page.mouse.up()
        return times

    def _time(self, act, count):
        times = []
        for i in range(count + 2):
            # Or every input would land at the same moment of a frame.
            self.page.wait_for_timeout(random.uniform(0, 17))
            act(i)
            times.append(self.page.evaluate("response()"))
        return times[2:]  # the first two bear the cost of scrolling and focusing
