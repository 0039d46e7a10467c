"""Draw a scene with matplotlib, leaving pyplot and the user's settings alone."""

import io
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox

from lrviz.pictures.fonts import families
from lrviz.pictures.palette import INK, PAPER
from lrviz.pictures.scene import TEXT, WIDTH, Mark, Panel, Scene

FAINT = 0.3  # the opacity of the part of a path that has not been played yet
_STYLE = {
    **dict.fromkeys(["text.color", "axes.labelcolor", "axes.edgecolor"], INK),
    **dict.fromkeys(["xtick.color", "ytick.color"], INK),
    **dict.fromkeys(["xtick.labelsize", "ytick.labelsize"], TEXT - 2),
    "font.size": TEXT,
    "axes.facecolor": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "text.parse_math": False,  # a $ in a column's name is a dollar sign
    "svg.hashsalt": "lrviz",  # the same scene gives the same file
}


class Easel:
    """A matplotlib figure with a scene's backdrop on it, ready for the marks of any frame."""

    def __init__(self, scene: Scene, captioned: bool, undrawable: str) -> None:
        self.scene = scene
        self._legible = str.maketrans(dict.fromkeys(undrawable, "□") | {"\n": " ", "\t": " "})
        caption = textwrap.wrap(scene.caption.translate(self._legible), 108) if captioned else []
        self.height = scene.height + 22 * len(caption) + 32 * captioned
        # At 72 dots to the inch, matplotlib's points are the scene's units.
        self.figure = Figure((WIDTH / 72, self.height / 72), dpi=72, facecolor=PAPER)
        self.canvas = FigureCanvasAgg(self.figure)
        flip = Affine2D().scale(1 / WIDTH, -1 / self.height).translate(0, 1)
        self._transform = flip + self.figure.transFigure
        for panel in scene.marks:
            self._add_axes(panel)
            self.add(self._artist(panel, mark) for mark in panel.still)
        for row, words in enumerate(caption):
            self.add([self._text(words, 16, scene.height + 34 + 22 * row, TEXT + 1)])

    def add(self, artists: Iterable[Artist]) -> None:
        for artist in artists:
            artist.set_zorder(3)
            self.figure.add_artist(artist)

    def moving(self, frame: int) -> Iterator[Artist]:
        """Everything that is not backdrop, as it stands in one frame."""
        for panel, marks in self.scene.marks.items():
            for mark in marks:
                first, end = (0, None) if mark.spans is None else mark.spans[frame]
                if mark.is_path and end is not None and end < len(mark.points):
                    yield self._artist(panel, replace(mark, alpha=FAINT))
                yield self._artist(panel, replace(mark, points=mark.points[first:end]))
        if self.scene.readouts:
            yield self._text(self.scene.readouts[frame], 16, self.scene.height + 10, TEXT - 1)

    def _add_axes(self, panel: Panel) -> None:
        left, top, width, height = panel.box
        if panel.title:
            title = _shorten(panel.title, (width + 50) / 8.6)
            self.add([self._text(title, left + width / 2, top - 14, TEXT + 1, "center")])
        if not panel.axes:
            return
        bottom = 1 - (top + height) / self.height
        ax = self.figure.add_axes((left / WIDTH, bottom, width / WIDTH, height / self.height))
        ax.set(xscale="log" if panel.xlog else "linear", yscale="log" if panel.ylog else "linear")
        ax.set(xlim=panel.xlim, ylim=panel.ylim)
        for axis, name, log, limits, length in (
            (ax.xaxis, panel.xlabel, panel.xlog, panel.xlim, width),
            (ax.yaxis, panel.ylabel, panel.ylog, panel.ylim, height),
        ):
            axis.set_label_text(_shorten(name, (length + 40) / 8.2).translate(self._legible))
            axis.labelpad = 2
            axis.set_minor_locator(NullLocator())
            if log:
                narrow = limits[1] < 200 * limits[0]
                axis.set_major_locator(LogLocator(subs=(1, 2, 5) if narrow else (1,), numticks=8))
                axis.set_major_formatter(FuncFormatter(lambda value, _: _tick(value)))
            else:
                axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
                # Otherwise the ticks would differ only in digits that _tick leaves out.
                if np.ptp(limits) > 0.01 * np.abs(limits).max():
                    axis.set_major_formatter(FuncFormatter(lambda value, _: _tick(value)))
        if panel.axes == "x":
            ax.yaxis.set_visible(False)
            ax.spines["left"].set_visible(False)

    def _artist(self, panel: Panel, mark: Mark) -> Artist:
        points = panel.place(mark.points)
        artist: Artist
        if mark.kind == "text":
            artist = self._text(mark.text, points[0, 0], points[0, 1], mark.size, mark.align)
            artist.set_color(mark.colour)
            return artist
        if mark.kind == "fill":
            artist = Polygon(points, closed=False, facecolor=mark.colour, linewidth=0)
        elif mark.kind == "dots":
            artist = Line2D(*points.T, color=mark.colour, ls="", marker="o", ms=mark.size, mew=0)
        else:
            artist = Line2D(*points.T, color=mark.colour, lw=mark.size, solid_capstyle="round")
            artist.set_linestyle((0, (3, 2.5)) if mark.dashed else "-")
        artist.set_figure(self.figure)
        artist.set_transform(self._transform)
        artist.set_alpha(mark.alpha)
        artist.set_clip_box(TransformedBbox(Bbox.from_bounds(*panel.box), self._transform))
        return artist

    def _text(self, words: str, x: float, y: float, size: float, align: str = "left") -> Text:
        # Set on the baseline, as in canvas.js, since "middle" differs between renderers.
        text = Text(x, y + 0.35 * size, words.translate(self._legible), size=size, ha=align)
        text.set_figure(self.figure)
        text.set_transform(self._transform)
        return text


@contextmanager
def easel(scene: Scene, captioned: bool = True) -> Iterator[Easel]:
    """Draw and save inside this block, where the course's style holds."""
    words = [scene.caption]
    for panel, marks in scene.marks.items():
        words += [panel.title, panel.xlabel, panel.ylabel, *(m.text for m in panel.still + marks)]
    fonts, undrawable = families("".join(words))
    with matplotlib.style.context(["default", {**_STYLE, "font.family": fonts}]):
        yield Easel(scene, captioned, undrawable)


def backdrop(scene: Scene) -> str:
    """What stands still, as SVG, so that it is sharp at any size."""
    svg = io.StringIO()
    with easel(scene, captioned=False) as board:
        board.figure.savefig(svg, format="svg", transparent=True, metadata={"Date": None})
    return svg.getvalue()


def _shorten(words: str, room: float) -> str:
    return words if len(words) <= room else words[: int(room) - 1] + "…"


def _tick(value: float) -> str:
    """A short tick label: 0.01, 250, 12k, 3M, 1e−7."""
    text = f"{value:.4g}".replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")
    if 1e4 <= abs(value) < 1e9:
        text = f"{value / 1e3:.4g}k" if abs(value) < 1e6 else f"{value / 1e6:.4g}M"
    return text.replace("-", "−")
