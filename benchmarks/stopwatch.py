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
        """Milliseconds for each of `count` presses: a few notches one way, and then back."""
        slider.focus()
        keys = "ArrowLeft", "ArrowRight"
        if float(slider.get_attribute("aria-valuenow")) == 0:
            keys = keys[::-1]
        way = min(count // 2 + 1, 4)
        return self._time(lambda i: self.page.keyboard.press(keys[i // way % 2]), count)

    def jumps(self, slider, count):
        """The same for a quick hand on the mouse, which skips notches."""
        return self.drags(slider, count, (-150 if slider.bounding_box()["x"] > 400 else 150, 0))

    def drags(self, handle, count, by=(12, 12)):
        handle.hover()
        box = handle.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.down()
        times = self._time(
            lambda i: self.page.mouse.move(x + by[0] * (~i % 2), y + by[1] * (~i % 2)), count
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
