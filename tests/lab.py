"""A real JupyterLab in a real browser, for the tests and the benchmarks.

with start() as lab, lab.open("import lrviz", "lrviz.explore.ball()") as notebook:
    notebook.run_all()
    notebook.page.screenshot(path="ball.png")
"""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from urllib.parse import quote

import nbformat

from lrviz.launcher import lessons
from lrviz.translation import LANGUAGES

LESSONS = {f"{lang}-{path.stem}": path for lang in LANGUAGES for path in lessons(lang)}
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
PANEL = "window.jupyterapp?.shell.currentWidget"


class NoBrowser(Exception):
    pass


def find_browser():
    if find_spec("playwright") is None:
        raise NoBrowser("Playwright is not installed: pip install playwright")
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        raise NoBrowser(f"There is no browser on PATH; looked for {', '.join(BROWSERS)}.")
    return program


@contextmanager
def chromium():
    program = find_browser()
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@contextmanager
def start(*options, program="lrviz"):
    """A server on a free local port, which neither reads nor writes the user's Jupyter folders.

    With program="jupyterlab" it lacks the launcher's set-up.
    """
    with ExitStack() as stack:
        browser = stack.enter_context(chromium())
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="lrviz-lab-")))
        folder, token = home / "work", secrets.token_hex(16)
        folder.mkdir()
        places = ["JUPYTER_CONFIG", "JUPYTER_DATA", "JUPYTER_RUNTIME"]
        places += ["JUPYTERLAB_SETTINGS", "JUPYTERLAB_WORKSPACES"]
        env = {f"{place}_DIR": str(home / place) for place in places}
        env |= {"IPYTHONDIR": str(home / "ipython"), "JUPYTER_TOKEN": token}
        command = [sys.executable, "-m", program, folder, "--no-browser", "--allow-root"]
        command += ["--ip=127.0.0.1", "--port=0", "--LabApp.expose_app_in_browser=True"]
        command += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly", *options]
        command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
        log = stack.enter_context((home / "log").open("w"))
        server = subprocess.Popen(command, env=os.environ | env, stdout=log, stderr=log)
        stack.callback(server.wait, 30)
        stack.callback(server.terminate)
        stack.callback(browser.close)
        yield Lab(browser, _address(server, home), token, folder, home / "JUPYTERLAB_SETTINGS")


def _address(server, home):
    deadline = time.monotonic() + 60
    while server.poll() is None and time.monotonic() < deadline:
        for file in (home / "JUPYTER_RUNTIME").glob("jpserver-*.json"):
            if (text := file.read_text()).endswith("}"):
                return f"http://127.0.0.1:{json.loads(text)['port']}"
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{(home / 'log').read_text()}")


class Lab:
    def __init__(self, browser, url, token, folder, settings):
        self.browser, self.url, self.token, self.folder = browser, url, token, folder
        self._settings, self._numbers = settings, count()

    @contextmanager
    def open(self, *cells, width=1280, height=1000, density=1):
        """A tab on a new notebook of these code cells, or on a copy of the one at this Path."""
        number = next(self._numbers)
        if isinstance(cells[0], Path):
            name, content = f"{number}-{cells[0].name}", nbformat.read(cells[0], 4)
        else:
            name = f"{number}.ipynb"
            content = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
            content.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(content, self.folder / name)
        # Afresh each time, or one tab's change of theme would reach the next.
        shutil.rmtree(self._settings, ignore_errors=True)
        size = {"width": width, "height": height}
        with self.browser.new_context(viewport=size, device_scale_factor=density) as context:
            notebook = Notebook(context.new_page(), self.folder / name)
            place = f"lab/workspaces/w{number}/tree/{quote(name)}"
            notebook.page.goto(f"{self.url}/{place}?token={self.token}")
            notebook.wait_until_ready()
            notebook.page.evaluate("jupyterapp.shell.collapseLeft()")
            try:
                yield notebook
            finally:
                notebook.page.evaluate(f"{PANEL}?.sessionContext?.shutdown()")


class Notebook:
    """`page` is Playwright's. `problems` gathers the console's errors."""

    def __init__(self, page, path):
        self.page, self.path, self.problems = page, path, []
        self.figures = page.locator(".lrviz-figure")
        page.on("pageerror", lambda error: self.problems.append(str(error)))
        page.on("console", lambda note: note.type == "error" and self.problems.append(note.text))
        page.on("dialog", lambda dialog: dialog.accept())  # "Leave this page?"

    def wait_until_ready(self):
        self.page.wait_for_function(
            f"""() => {{
              const kernel = {PANEL}?.sessionContext?.session?.kernel;
              return kernel?.status === "idle" && kernel.connectionStatus === "connected"
                && !document.querySelector("#jupyterlab-splash");
            }}""",
            timeout=90_000,
        )

    def command(self, name, **arguments):
        """Run one of JupyterLab's commands, and wait for it."""
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }"
        self.page.evaluate(script, [name, arguments])

    def run_all(self):
        """Run every cell, raise if one failed, and return the seconds it took."""
        began = time.perf_counter()
        self.command("notebook:run-all-cells")
        seconds = time.perf_counter() - began
        self._raise_errors()
        return seconds

    def run(self, index):
        self.page.evaluate(f"i => {{ ({PANEL}).content.activeCellIndex = i; }}", index)
        self.command("notebook:run-cell")
        self._raise_errors()

    def outputs(self):
        """Each cell's outputs, as a notebook file would hold them."""
        return self.page.evaluate(f"{PANEL}.model.toJSON().cells.map((c) => c.outputs ?? [])")

    def python(self, expression, setup=""):
        """The value of an expression in the kernel, which must survive being written as JSON."""
        reply = self.page.evaluate(
            f"""async ([code, value]) => (await {PANEL}.sessionContext.session.kernel
              .requestExecute({{ code, silent: true, user_expressions: {{ value }} }}).done
            ).content""",
            [setup, f"__import__('json').dumps({expression}).encode().hex()"],
        )
        value = reply["user_expressions"]["value"] if reply["status"] == "ok" else reply
        if value["status"] != "ok":
            raise RuntimeError(f"{value['ename']}: {value['evalue']}")
        return json.loads(bytes.fromhex(value["data"]["text/plain"].strip("'")))

    def restart(self):
        self.page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
        self.wait_until_ready()

    def reload(self):
        self.command("docmanager:save")
        self.page.reload()
        self.wait_until_ready()

    def _raise_errors(self):
        for index, outputs in enumerate(self.outputs()):
            for output in outputs:
                if output["output_type"] == "error":
                    raise RuntimeError(f"Cell {index}: {output['ename']}: {output['evalue']}")
