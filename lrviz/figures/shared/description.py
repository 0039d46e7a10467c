"""A live figure with no widgets: its controls, and the scene for any values of them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from lrviz.figures.shared.controls import Control
from lrviz.pictures.scene import Scene
from lrviz.translation import tr

Values = Mapping[str, Any]


@dataclass(frozen=True, repr=False)
class Description:
    """`draw` is a pure function of the controls' values, which it takes by name."""

    draw: Callable[..., Scene]
    controls: Mapping[str, Control]
    presets: Mapping[str, Values] = field(default_factory=dict)
    # For a figure whose axes depend on a control: given the pinned values and the present ones,
    # it draws the pinned run in the present axes.
    draw_pinned: Callable[[Values, Values], Scene] | None = None

    def values(self, **given: Any) -> dict[str, Any]:
        """A checked value for every control. Those left out have their first values."""
        if unknown := given.keys() - self.controls.keys():
            raise _no_such(unknown.pop(), self.controls)
        return {
            name: control.check(given[name], name) if name in given else control.value
            for name, control in self.controls.items()
        }

    def preset(self, name: str) -> dict[str, Any]:
        """A named scenario. It sets every control, so it always gives the same picture."""
        if name not in self.presets:
            raise _no_such(name, self.presets)
        return self.values(**self.presets[name])

    def scene(self, **given: Any) -> Scene:
        return self.draw(**self.values(**given))

    def __repr__(self) -> str:
        return f"Description(controls={list(self.controls)}, presets={list(self.presets)})"


def _no_such(name: str, known: Values) -> ValueError:
    return ValueError(tr("There is no {name!r}; there are {known}.", name=name, known=list(known)))
