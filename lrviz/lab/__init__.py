"""A Jupyter server extension that sets JupyterLab up for the lessons. The launcher turns it on."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jupyter_server.serverapp import ServerApp


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _link_jupyter_server_extension(server: "ServerApp") -> None:
    """Have JupyterLab load lrviz-slides/. Linking comes before it looks for extensions."""
    for app in server.extension_manager.extension_apps.get("jupyterlab", ()):
        app.extra_labextensions_path = [*app.extra_labextensions_path, str(Path(__file__).parent)]


def _load_jupyter_server_extension(server: "ServerApp") -> None:
    pass
