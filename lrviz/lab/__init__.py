"""A Jupyter server extension that sets JupyterLab up for the lessons. The launcher turns it on."""

from collections.abc import Awaitable
from contextlib import suppress
from inspect import isawaitable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lrviz.lab.saved import drop_views, say_how_to_wake

if TYPE_CHECKING:
    from jupyter_server.serverapp import ServerApp


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _link_jupyter_server_extension(server: "ServerApp") -> None:
    """Have JupyterLab load lrviz-slides/. Linking comes before it looks for extensions."""
    for app in server.extension_manager.extension_apps.get("jupyterlab", ()):
        app.extra_labextensions_path = [*app.extra_labextensions_path, str(Path(__file__).parent)]


def _load_jupyter_server_extension(server: "ServerApp") -> None:
    _reply_at_once(server)
    _show_stills(server)


def _reply_at_once(server: "ServerApp") -> None:
    """TCP would hold a kernel's reply for 40 ms, until the "busy" before it was acknowledged."""
    configured: Any = server.kernel_websocket_connection_class

    class Prompt(configured):
        def connect(self) -> Any:
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    server.web_app.settings["kernel_websocket_connection_class"] = Prompt


def _show_stills(server: "ServerApp") -> None:
    """Both when a notebook is saved and when it opens: any server may have saved it."""
    contents: Any = server.contents_manager
    contents.register_pre_save_hook(_with_stills)
    # Jupyter has no hook for opening, and a subclass would displace the user's own manager.
    read = contents.get

    async def when_read(model: Awaitable[dict[str, Any]]) -> dict[str, Any]:
        return _with_stills(await model)

    def get(*args: Any, **kwargs: Any) -> Any:
        model = read(*args, **kwargs)
        return when_read(model) if isawaitable(model) else _with_stills(model)

    contents.get = get


def _with_stills(model: dict[str, Any], **_: object) -> dict[str, Any]:
    if model.get("type") == "notebook" and model.get("content"):
        # A damaged notebook must still open, for JupyterLab to say what is wrong with it.
        with suppress(AttributeError, KeyError, TypeError):
            drop_views(model["content"])
            say_how_to_wake(model["content"])
    return model
