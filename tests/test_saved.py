"""A saved notebook reopens on its stills: from the launcher, and on a server set up by the docs."""

import copy
import re
from pathlib import Path

import nbformat
import pytest
from lab import start

import lrviz
from lrviz.lab.saved import LIVE, VIEW, drop_views, say_how_to_wake

GUIDE = Path(__file__).parent.parent / "docs/teaching.md"
CELLS = "import lrviz\nlrviz.explore.ball()", "import ipywidgets\nipywidgets.IntSlider()"
OWN_SETTINGS = """
def stamp(model, **_):
    if model["type"] == "notebook":
        model["content"]["metadata"]["stamped"] = True
c.ContentsManager.pre_save_hook = stamp

import pathlib, socket
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

class Own(ZMQChannelsWebsocketConnection):
    def connect(self):
        line = self.websocket_handler.ws_connection.stream.socket
        if line.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY):
            pathlib.Path(__file__).with_name("replies at once").touch()
        return super().connect()
c.ServerApp.kernel_websocket_connection_class = Own
"""


def shown(data, **metadata):
    return {"output_type": "display_data", "data": data, "metadata": metadata}


def code(source, outputs):
    return {"cell_type": "code", "source": source, "outputs": outputs}


def test_only_our_views_go_and_each_gets_its_line_once():
    view, still, about = (
        {VIEW: {"model_id": "1"}},
        {"image/png": "AA=="},
        {"image/png": {"alt": "a"}},
    )
    others = [
        shown(view | still),
        shown(still, **about),
        {"output_type": "stream", "name": "stdout", "text": "1"},
    ]
    outputs = [shown(view | still, **about), shown(view | still, **about), *copy.deepcopy(others)]
    notebook = {"cells": [code("", outputs), {"cell_type": "markdown", "source": ""}]}
    for _ in range(2):
        drop_views(notebook)
        say_how_to_wake(notebook)
        assert [output["data"] for output in outputs[:4:2]] == [still, still]
        assert all("Run All Cells" in line["data"]["text/plain"] for line in outputs[1:4:2])
        assert outputs[4:] == others


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('import lrviz\n\nlrviz.language("zh")', "zh"),
        (["import lrviz\n", "lrviz.language('zh')"], "zh"),
        ('# lrviz.language("zh")', "en"),
        ('lrviz.language("xx")', "en"),
    ],
)
def test_the_line_is_in_the_notebooks_language(source, expected, monkeypatch):
    monkeypatch.setattr("lrviz.lab.saved.tr", lambda _: lrviz.language())
    outputs = [shown({}, lrviz=LIVE)]
    say_how_to_wake({"cells": [code(source, outputs)]})
    assert (outputs[1]["data"]["text/plain"], lrviz.language()) == (expected, "en")


def run_and_save(lab):
    with lab.open(*CELLS) as notebook:
        notebook.run_all()
        notebook.page.get_by_role("button", name="Play").wait_for()
        notebook.command("docmanager:save")
        return nbformat.read(notebook.path, 4), notebook.page.get_by_text("Jupyter news").count()


def check_it_reopens_and_wakes(lab, saved, folder):
    nbformat.write(saved, folder / "saved.ipynb")
    with lab.open(folder / "saved.ipynb") as notebook:
        output = notebook.page.locator(".jp-OutputArea").first
        output.locator("img").wait_for()
        output.get_by_text("Run All Cells").wait_for()
        notebook.run_all()
        output.get_by_role("button", name="Play").wait_for()
        assert output.locator(".jp-OutputArea-child").count() == 1


@pytest.fixture(scope="module")
def from_a_plain_server(browser_is_there):
    with start(program="jupyterlab") as lab:
        return run_and_save(lab)


def test_the_lessons_work_without_the_set_up(from_a_plain_server):
    saved, _ = from_a_plain_server
    assert {VIEW, "image/png"} <= saved.cells[0].outputs[0].data.keys()


@pytest.mark.parametrize("program", ["lrviz", "jupyterlab"])
def test_saving_and_reopening(program, from_a_plain_server, tmp_path):
    setting = re.search(r"^c\.ServerApp\.jpserver_extensions.*", GUIDE.read_text("utf-8"), re.M)[0]
    config = tmp_path / "jupyter_server_config.py"
    config.write_text(OWN_SETTINGS + (setting if program == "jupyterlab" else ""))
    with start(f"--config={config}", program=program) as lab:
        saved, news_prompts = run_and_save(lab)
        assert (news_prompts, from_a_plain_server[1]) == (0, 1)
        nbformat.validate(saved)
        assert saved.metadata.stamped and (tmp_path / "replies at once").exists()
        still, line = saved.cells[0].outputs
        assert still.data.keys() == {"image/png", "text/plain"}
        assert "Run All Cells" in line.data["text/plain"]
        assert VIEW in saved.cells[1].outputs[0].data
        check_it_reopens_and_wakes(
            lab, saved if program == "lrviz" else from_a_plain_server[0], tmp_path
        )
