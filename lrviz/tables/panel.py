"""Lesson 9: from a table of your own to a fit, its residuals and its descent."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import anywidget
import ipywidgets as widgets
import traitlets

from lrviz.datasets import penguins
from lrviz.explore import descent
from lrviz.explore.figure import Figure
from lrviz.explore.lifetime import close_widget, tie_to_cell
from lrviz.pictures.stills import residuals
from lrviz.solvers.exact import Fit, least_squares
from lrviz.tables import report

if TYPE_CHECKING:
    import pandas as pd

UPLOAD_LIMIT = 9_000_000  # Jupyter's server drops a connection that sends 10 MiB at once
FEWEST_TO_SPLIT = 10
# For a file that can be read in two ways: read_table's argument, and the choices for it.
_READING: dict[str, list[tuple[str, Any]]] = {
    "sep": [("comma", ","), ("semicolon", ";"), ("tab", "\t"), ("spaces", " ")],
    "decimal": [("point", "."), ("comma", ",")],
    "header": [("True", True), ("False", False)],
    "encoding": [(name, name) for name in ("utf-8", "cp1252", "cp1251", "gbk", "big5", "cp932")],
    "sheet": [(f"number {n + 1}", n) for n in range(9)],
}


class Upload(anywidget.AnyWidget):
    _esm = Path(__file__).with_name("upload.js").read_text(encoding="utf-8")
    limit = traitlets.Int(UPLOAD_LIMIT).tag(sync=True)


class Workbench:
    """Holds `table`, `fit`, `code`, `message`, and the `residuals` and `descent` figures."""

    def __init__(self, source: "str | os.PathLike[str] | pd.DataFrame | None") -> None:
        self.table: pd.DataFrame | None = None
        self.fit: Fit | None = None
        self.residuals: Figure | None = None
        self.descent: Figure | None = None
        self.code = self.message = ""
        self._busy = False
        self._read: Callable[[dict[str, Any]], tuple[pd.DataFrame, str]] | None = None
        self._lay_out()
        tie_to_cell(self)
        self.open(source)

    def open(self, source: "str | os.PathLike[str] | pd.DataFrame | None") -> None:
        """Switch to a path or a DataFrame, or with None to the penguins."""
        if isinstance(source, str | os.PathLike):
            path = os.fspath(source)
            self._start_reading(lambda: path, repr(path))
            return
        load = "lrviz.datasets.penguins()" if source is None else "df  # your DataFrame"
        self._read = lambda _: (penguins() if source is None else source, load)
        self._load(target="body_mass_g" if source is None else None)

    def close(self) -> None:
        self._clear()
        self.table = self._read = None
        close_widget(self.widget)

    def __repr__(self) -> str:
        return f"{self.message}\n{self.fit or ''}".strip()

    def _repr_mimebundle_(self, **_: object) -> Any:
        still, metadata = self.descent.scene._repr_mimebundle_() if self.descent else ({}, {})
        live = self.widget._repr_mimebundle_() if self.widget.comm else {}
        return live | still | {"text/plain": repr(self)}, metadata

    def _lay_out(self) -> None:
        def look(description: str, width: str = "auto") -> dict[str, Any]:
            style = {"description_width": "initial"}
            return {"description": description, "style": style, "layout": {"width": width}}

        self.controls: dict[str, Any] = {
            "path": widgets.Text(continuous_update=False, **look("or type a path")),
            "target": widgets.Dropdown(**look("target", "35%")),
            "features": widgets.SelectMultiple(rows=7, **look("features", "55%")),
        }
        for name, choices in _READING.items():
            self.controls[name] = widgets.Dropdown(options=[("auto", None), *choices], **look(name))
            self.controls[name].observe(lambda _: self._load(), "value")
        path, target, features, *reading = self.controls.values()
        path.observe(self._open_typed_path, "value")
        target.observe(lambda change: self._refit(change["old"]), "value")
        features.observe(lambda _: self._refit(), "value")
        self._upload, self._status = Upload(), widgets.HTML()
        self._upload.on_msg(lambda _, about, buffers: self._receive(about, buffers))
        self._results, self._listing = widgets.HTML(), widgets.HTML()
        self._slots = widgets.VBox(), widgets.VBox()
        pages = {
            "Data": widgets.VBox(
                [
                    self._upload,
                    path,
                    widgets.HBox(reading, layout={"flex_flow": "row wrap"}),
                    widgets.HBox([target, features]),
                    self._results,
                ]
            ),
            "Residuals": self._slots[0],
            "Descent": self._slots[1],
            "Code": self._listing,
        }
        tabs = widgets.Tab(list(pages.values()), titles=list(pages))
        self.widget = widgets.VBox([self._status, tabs])

    def _open_typed_path(self, _: object) -> None:
        # Windows' "Copy as path" adds the quotation marks.
        if path := self.controls["path"].value.strip('" '):
            self.open(path)

    def _receive(self, about: dict[str, Any], buffers: list[memoryview]) -> None:
        name = about["name"]
        if about["size"] > UPLOAD_LIMIT:
            with self._working("Receiving…"):
                raise ValueError(
                    f"That is {about['size'] / 1e6:,.1f} MB, and Jupyter's connection carries "
                    f"{UPLOAD_LIMIT / 1e6:g} MB at most. Type the file's path instead. If Jupyter "
                    "runs on another machine, first drag the file into its file browser."
                )
            return
        content = b"".join(buffers)
        if name:
            self._start_reading(lambda: io.BytesIO(content), repr(name), "put the file here first")
        else:
            text = content.decode()
            self._start_reading(lambda: io.StringIO(text), "'cells.txt'", "save the cells there")

    def _start_reading(self, source: Callable[[], Any], shown: str, comment: str = "") -> None:
        from lrviz.tables import read_table  # here and below, since other lessons need no pandas

        def read(options: dict[str, Any]) -> "tuple[pd.DataFrame, str]":
            arguments = ", ".join([shown, *(f"{key}={value!r}" for key, value in options.items())])
            load = f"lrviz.read_table({arguments})" + f"  # {comment}" * bool(comment)
            return read_table(source(), **options), load

        self._read = read
        with self._working("Reading…"):
            for name in _READING:  # the last file's answers could misread this one
                self.controls[name].value = None
        self._load()

    def _load(self, target: str | None = None) -> None:
        from lrviz.tables import survey

        if self._busy or self._read is None:
            return
        with self._working("Reading the table…"):
            self.table = None
            self.controls["features"].value = ()
            self.controls["target"].options = self.controls["features"].options = ()
            options = {name: self.controls[name].value for name in _READING}
            table, self._source = self._read({k: v for k, v in options.items() if v is not None})
            self._survey, self.table = survey(table), table
            self.controls["target"].options = self._survey.numeric
            self.controls["target"].value = target or self._survey.target
            self._offer_features([*self._survey.features, self._survey.target])
            self._fit()

    def _refit(self, former_target: str | None = None) -> None:
        if not self._busy and self.table is not None:
            with self._working("Fitting…"):
                if former_target is not None:
                    self._offer_features([*self.controls["features"].value, former_target])
                self._fit()

    def _offer_features(self, wanted: list[str]) -> None:
        offered = [name for name in self._survey.usable if name != self.controls["target"].value]
        self.controls["features"].value = ()  # first, or the browser looks for options now gone
        self.controls["features"].options = offered
        self.controls["features"].value = [name for name in offered if name in wanted]

    def _fit(self) -> None:
        from sklearn.model_selection import train_test_split

        from lrviz.tables import prepare

        assert self.table is not None
        target, features = self.controls["target"].value, list(self.controls["features"].value)
        self._say(f"Fitting {len(self.table):,} rows…")
        X, y = prepare(self.table, target, features, quiet=True)
        notes = [*X.attrs["notes"], *self._survey.notes]
        parts = {"training": (X, y)}
        if len(y) >= FEWEST_TO_SPLIT:
            X_train, X_test, y_train, y_test = train_test_split(
                X, y, test_size=0.2, random_state=42
            )
            parts = {"training": (X_train, y_train), "held-out": (X_test, y_test)}
        else:
            notes.insert(0, f"With fewer than {FEWEST_TO_SPLIT} rows, none are held out.")
        self.fit = fit = least_squares(*parts["training"])
        scored = {name: (b.to_numpy(), fit.predict(a)) for name, (a, b) in parts.items()}
        self._results.value = report.results(fit, target, scored, [fit.message, *notes])
        self.code = report.code(self._source, target, features, "held-out" in parts)
        self._listing.value = report.listing(self.code)

        self._say("Drawing…")
        name, (_, actual) = list(parts.items())[-1]
        scene = residuals(actual, scored[name][1])
        scene.caption = f"The {name} rows. {scene.caption}"
        self.residuals = Figure(lambda: scene, {})
        self.descent = descent(*parts["training"], held_out=parts.get("held-out"), standardize=True)
        for slot, figure in zip(self._slots, (self.residuals, self.descent), strict=True):
            slot.children = [figure.widget]
        self._say(
            f"{target} from {len(features)} of the other columns, "
            f"on {len(y):,} of the table's {len(self.table):,} rows."
        )

    @contextmanager
    def _working(self, words: str) -> Iterator[None]:
        """Clear the old results, so that they never stand beside a newer choice or an error."""
        self._busy = True
        self._clear()
        self._say(words)
        try:
            yield
        except Exception as error:  # a student alone needs it here, not in a log
            plain = isinstance(error, ValueError | OSError)
            self._say(str(error) if plain else f"{type(error).__name__}: {error}", bad=True)
        finally:
            self._busy = False

    def _clear(self) -> None:
        for slot, figure in zip(self._slots, (self.residuals, self.descent), strict=True):
            slot.children = []
            if figure:
                figure.close()
        self.fit = self.residuals = self.descent = None
        self.code = self._results.value = self._listing.value = ""

    def _say(self, words: str, bad: bool = False) -> None:
        self.message, self._status.value = words, report.paragraph(words, bad)


def your_data(source: "str | os.PathLike[str] | pd.DataFrame | None" = None) -> Workbench:
    """Upload, paste or name a table, choose the target and features, and see the fit."""
    return Workbench(source)
