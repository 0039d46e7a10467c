"""explore.Figure from code, with no browser."""

import inspect

import ipywidgets
import numpy as np
import pytest
from every_figure import LINE

from lrviz import explore, figures
from lrviz.pictures.scene import Scene


@pytest.mark.parametrize("name", figures.__all__)
def test_each_figure_takes_the_same_arguments_in_both_places(name):
    assert inspect.signature(getattr(explore, name)) == inspect.signature(getattr(figures, name))


def test_controls_are_widgets_that_move_the_figure_and_follow_it():
    figure, seen = explore.descent(*LINE), []
    rate = figure.controls["learning_rate"]
    assert isinstance(rate, ipywidgets.Widget)
    rate.observe(lambda change: seen.append((change.new, figure.scene.caption)), "value")
    rate.value = 0.0123
    figure.set(learning_rate=0.1, batch_size=10.0)
    plain = figures.descent(*LINE)
    assert seen == [
        (0.0123, plain.scene(learning_rate=0.0123).caption),
        (0.1, plain.scene(learning_rate=0.1, batch_size=10).caption),
    ]
    assert figure.controls["batch_size"].value == 10


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("batch_size", 2.5),
        ("batch_size", 0),
        ("learning_rate", -1),
        ("learning_rate", "0.1"),
        ("learning_rate", np.nan),
        ("decay", "no"),
        ("start", (1, 2, 3)),
        ("start", (1, np.nan)),
        ("start", 1),
    ],
)
def test_a_bad_value_raises_at_the_call_and_moves_nothing(name, value):
    figure = explore.descent(*LINE)
    before = figure.scene.caption
    with pytest.raises(ValueError, match=name):
        figure.set(**{"batch_size": 3, name: value})
    with pytest.raises(ValueError, match=name):
        figure.controls[name].value = value
    assert (figure.scene.caption, figure.error) == (before, "")


def test_a_start_outside_the_axes_and_unknown_names():
    figure = explore.ball()
    with pytest.raises(ValueError, match="start must be from -12 to 14"):
        figure.set(start=100)
    with pytest.raises(ValueError, match="no 'rate'"):
        figure.set(rate=1)
    with pytest.raises(ValueError, match="no 'fast'"):
        figure.preset("fast")


def test_a_users_own_widget_can_be_a_control():
    menu = ipywidgets.Dropdown(options=["one", "two"])
    figure = explore.Figure(lambda word: Scene({}, "A word", word), {"word": menu})
    menu.value = "two"
    assert figure.scene.caption == "two" and menu in figure.widget.children


def test_closing_leaves_no_widget_behind():
    made = []
    ipywidgets.Widget.on_widget_constructed(made.append)
    try:
        for make in (lambda: explore.descent(*LINE), explore.squares, explore.your_data):
            make().close()
    finally:
        ipywidgets.Widget.on_widget_constructed(None)
    assert len(made) > 10
    assert [widget for widget in made if widget.comm] == []
