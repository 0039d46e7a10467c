"""A drawing that can save and show itself."""

from pathlib import Path
from typing import Any

from lrviz.pictures.drawing import TEXT, WIDTH, Drawing, Handle, Mark, Pair, Panel

__all__ = ["TEXT", "WIDTH", "Handle", "Mark", "Pair", "Panel", "Scene"]


class Scene(Drawing):
    # The exports are imported on first use, so that making a scene needs no matplotlib.

    def save(self, path: str | Path, frame: int = -1) -> None:
        """Write one frame as .png, .svg or .pdf, or the whole run as .gif or .html."""
        from lrviz.pictures.export import save

        save(self, Path(path), frame)

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        from lrviz.pictures.export import thumbnail

        about = {"width": WIDTH, "alt": repr(self)}
        return {"text/plain": repr(self), "image/png": thumbnail(self)}, {"image/png": about}
