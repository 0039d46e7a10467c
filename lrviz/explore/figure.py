"""The one mechanism behind every live figure: controls in, a scene out, a canvas to show it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from lrviz.explore.controls import Dragged, Ladder, widget_for
from lrviz.explore.lifetime import close_widget, tie_to_cell
from lrviz.figures.shared.controls import Control
from lrviz.figures.shared.description import Description
from lrviz.pictures.export import CANVAS_JS
from lrviz.pictures.marks import label, line
from lrviz.pictures.packing import pack
from lrviz.pictures.paint import backdrop
from lrviz.pictures.palette import GHOST
from lrviz.pictures.scene import Mark, Panel, Scene

Values = Mapping[str, Any]
QUICK = 0.012  # seconds; looking ahead for a slower figure would hold up the next move


class Canvas(anywidget.AnyWidget):
    _esm = CANVAS_JS.read_text(encoding="utf-8")
    # State rather than messages, so that a second view or a reloaded page has the picture too.
    backdrop = traitlets.Unicode().tag(sync=True)
    scene = traitlets.Dict().tag(sync=True)
    ahead = traitlets.Dict().tag(sync=True)
    pointer = traitlets.List[float]().tag(sync=True, echo_update=False)


class Figure:
    """`draw` is a pure function of the controls' values, which it takes by name."""

    def __init__(
        self,
        draw: Callable[..., Scene],
        controls: Mapping[str, Control],
        presets: Mapping[str, Values] | None = None,
    ) -> None:
        self.controls = {name: widget_for(control) for name, control in controls.items()}
        self.presets = dict(presets or {})
        self.error = ""
        self._draw: Callable[..., Scene] | None = draw
        self._initial = self._values()
        self._scene: Scene | None = draw(**self._initial)
        self._ghost: dict[Panel, list[Mark]] = {}
        self._backdrops: dict[tuple[Panel, ...], str] = {}
        self._setting = False
        self._canvas = Canvas(layout={"width": "100%"})
        self._pin = widgets.ToggleButton(description="pin this run", layout={"width": "auto"})
        self.widget = self._lay_out()
        self._refresh()
        for control in self.controls.values():
            control.observe(self._refresh, "value")
        self._pin.observe(self._keep_ghost, "value")
        self._canvas.observe(self._drag, "pointer")
        tie_to_cell(self)

    @property
    def scene(self) -> Scene:
        """What the figure shows now."""
        if self._scene is None:
            raise RuntimeError("This figure was closed, or replaced by running its cell again.")
        return self._scene

    def set(self, **values: Any) -> None:
        """Move several controls, and redraw once."""
        if unknown := values.keys() - self.controls.keys():
            raise ValueError(f"No control {unknown.pop()!r}; there are {list(self.controls)}.")
        self._setting = True
        try:
            for name, value in values.items():
                self.controls[name].value = value
        finally:
            self._setting = False
            self._refresh()

    def preset(self, name: str) -> None:
        """Go to a named scenario. It sets every control, so it always gives the same picture."""
        if name not in self.presets:
            raise ValueError(f"No preset {name!r}; there are {list(self.presets)}.")
        self.set(**{**self._initial, **self.presets[name]})

    def reset(self) -> None:
        self.unpin()
        self.set(**self._initial)

    def pin(self) -> None:
        """Keep the present run in the picture, in grey, to compare with the next."""
        self.unpin()
        self._pin.value = True

    def unpin(self) -> None:
        self._pin.value = False

    def save(self, path: str | Path, frame: int = -1) -> None:
        """Write one frame as .png, .svg or .pdf, or the whole run as .gif or .html."""
        if self.error:
            raise ValueError(self.error)
        self.scene.save(path, frame)

    def close(self) -> None:
        # IPython's output history may keep this object, so let go of everything large.
        self._canvas.ahead, self._canvas.scene, self._canvas.backdrop = {}, {}, ""
        # Sent again, as the browser also remembers the state before last.
        self._canvas.send_state("scene")
        self._draw, self._scene, self._ghost, self._backdrops = None, None, {}, {}
        for widget in (self.widget, self._pin, *self.controls.values()):
            close_widget(widget)

    def __repr__(self) -> str:
        return repr(self._scene) if self._scene else "A closed figure. Run its cell again."

    def _repr_mimebundle_(self, **_: object) -> Any:
        if self._scene is None:
            return {"text/plain": repr(self)}
        still, metadata = self._scene._repr_mimebundle_()
        return self.widget._repr_mimebundle_() | still, metadata

    def _values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def _lay_out(self) -> widgets.VBox:
        # Shared, because each is a widget too, and the page never quite frees a closed widget.
        look = {"layout": self._pin.layout, "style": widgets.ButtonStyle()} if self.controls else {}

        def button(text: str, action: Callable[[], None]) -> widgets.Button:
            made = widgets.Button(description=text, **look)
            made.on_click(lambda _: action())
            return made

        buttons = [button(name, partial(self.preset, name)) for name in self.presets]
        if any(mark.is_path for marks in self.scene.marks.values() for mark in marks):
            buttons.append(self._pin)
        if self.controls:
            buttons.append(button("reset", self.reset))
        shown = [control for control in self.controls.values() if not isinstance(control, Dragged)]
        switches = [control for control in shown if isinstance(control, widgets.Checkbox)]
        rows = [control for control in shown if control not in switches], buttons + switches
        boxes = [widgets.HBox(row, layout={"flex_flow": "row wrap"}) for row in rows]
        return widgets.VBox([self._canvas, *boxes], layout={"width": "100%"})

    def _compose(self, values: Values) -> tuple[Scene, dict[str, Any]]:
        """The scene for these values, with any pinned run, and the same as the canvas takes it."""
        assert self._draw is not None
        scene = self._draw(**values)
        marks = {panel: self._ghost.get(panel, []) + own for panel, own in scene.marks.items()}
        scene = replace(scene, marks=marks)
        description, numbers = encoded = pack(scene)
        fingerprint = str(hash((encoded, *marks)))  # so that the canvas draws no scene twice
        return scene, {"description": description, "numbers": numbers, "id": fingerprint}

    def _refresh(self, change: Values | None = None) -> None:
        if self._setting or self._draw is None:
            return
        began = perf_counter()
        try:
            scene, packet = self._compose(self._values())
            if (panels := tuple(scene.marks)) not in self._backdrops:
                self._backdrops[panels] = backdrop(scene)
        except Exception as error:  # JupyterLab would hide it in a log that nobody has open
            self._fail(error)
            return
        self._scene, self.error = scene, ""
        slider = _notched(change) if change and perf_counter() - began < QUICK else None
        with self._canvas.hold_sync():
            self._canvas.backdrop, self._canvas.scene = self._backdrops[panels], packet
            if not slider or self._canvas.ahead.get("slider") != slider.model_id:
                self._canvas.ahead = {}
        if slider:
            self._look_ahead(slider)

    def _look_ahead(self, slider: Ladder) -> None:
        """Send the scenes one notch either way, since a slider that moved will likely move again.

        Any answer from the kernel misses the frame in which the slider moves; these do not.
        """
        name = next(name for name, control in self.controls.items() if control is slider)
        scenes = {}
        for index, value in slider.neighbours.items():
            with suppress(Exception):  # it is reported if the slider really gets there
                scene, packet = self._compose(self._values() | {name: value})
                if scene.marks.keys() == self.scene.marks.keys():
                    scenes[str(index)] = packet
        self._canvas.ahead = {"slider": slider.model_id, "scenes": scenes}

    def _fail(self, error: Exception) -> None:
        self.error = f"The figure could not follow. {type(error).__name__}: {error}"
        if not self._canvas.scene:
            raise error
        self._canvas.ahead = {}
        self._canvas.scene = self._canvas.scene | {"error": self.error, "id": self.error}

    def _drag(self, change: Mapping[str, Any]) -> None:
        index, x, y, _ = change["new"]
        handle = self.scene.handles[index]
        values = handle.move(*handle.panel.locate([x, y], margin=6).tolist())
        for name, control in self.controls.items():
            if name in values and isinstance(control, Ladder):
                values[name] = control.nearest(values[name])
        self.set(**values)

    def _keep_ghost(self, change: Mapping[str, Any]) -> None:
        self._pin.description = "unpin" if change["new"] else "pin this run"
        self._ghost = {}
        for panel, marks in self.scene.marks.items() if change["new"] else ():
            if paths := [line(mark.points, GHOST, mark.size) for mark in marks if mark.is_path]:
                self._ghost[panel] = paths
        if self._ghost:
            panel, paths = list(self._ghost.items())[-1]
            corner = panel.xlim[1], panel.ylim[1]
            paths.append(label(panel, f"pinned: {self.scene.settings}", corner, GHOST, (-1, 0), 14))
        self._refresh()


def _notched(change: Values) -> Ladder | None:
    """The slider that made this change, if it moved by a single notch."""
    owner = change["owner"]
    return (
        owner if isinstance(owner, Ladder) and change["old"] in owner.neighbours.values() else None
    )


def live(describe: Callable[..., Description]) -> Callable[..., Figure]:
    def make(*args: Any, **kwargs: Any) -> Figure:
        plain = describe(*args, **kwargs)
        return Figure(plain.draw, plain.controls, plain.presets)

    return make
