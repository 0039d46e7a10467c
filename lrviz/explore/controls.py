"""A figure's controls as ipywidgets, for code to read, set, link and observe."""

from typing import Any

import ipywidgets as widgets
import traitlets

from lrviz.figures.shared.controls import Control, Dragged, Switch, slider

__all__ = ["ControlWidget", "Dragged", "OwnWidget", "Switch", "slider"]


class ControlWidget(widgets.ValueWidget):
    """It has no view of its own: the figure draws its controls, as it does in the web pages."""

    def __init__(self, name: str, control: Control) -> None:
        self.name, self.control = name, control
        super().__init__(value=control.value)

    @traitlets.validate("value")
    def _check(self, proposal: dict[str, Any]) -> Any:
        return self.control.check(proposal["value"], self.name)


class OwnWidget(Dragged):
    """Stands for a widget that a user gave as a control, which shows and checks itself."""

    def check(self, value: Any, name: str) -> Any:
        return value
