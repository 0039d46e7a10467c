"""The lrviz command, from the checkout and from a built wheel."""

import json
import os
import subprocess
import sys
import time
import urllib.error
import urllib.request
import zipfile
from pathlib import Path

import pytest
from jupyterlab.labapp import LabApp

import lrviz
from lrviz.launcher import copy_lessons, lessons, main


def test_a_students_work_is_kept_and_reported(tmp_path):
    assert copy_lessons(tmp_path) == []
    edited, only_run, broken, deleted = sorted(tmp_path.iterdir())[:4]
    edited.write_bytes(edited.read_bytes().replace(b"return ...", b"return 42"))
    only_run.write_bytes(only_run.read_bytes().replace(b'count": 1,', b'count": 7,'))
    broken.write_text("not JSON")
    deleted.unlink()
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert copy_lessons(tmp_path) == [edited.name, broken.name]
    assert {path: path.read_bytes() for path in before} == before
    assert deleted.read_bytes() == lessons()[3].read_bytes()


@pytest.mark.parametrize(
    ("words", "folder", "options"),
    [
        ("", "lrviz-lessons", ""),
        ("--port 9000", "lrviz-lessons", "--port 9000"),
        ("--no-browser mine --ip=::1", "mine", "--no-browser --ip=::1"),
        ("mine --port 9000", "mine", "--port 9000"),
    ],
)
def test_options_pass_through(words, folder, options, tmp_path, monkeypatch):
    launched = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(LabApp, "launch_instance", launched.extend)
    main(words.split())
    assert len(list((tmp_path / folder).glob("*.ipynb"))) == 9
    assert [word for word in launched if "App." not in word] == options.split()


def test_version_and_a_file_in_the_way(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"lrviz {lrviz.__version__}\n"
    (tmp_path / "taken").touch()
    with pytest.raises(SystemExit, match="cannot put the lessons"):
        main([str(tmp_path / "taken")])


def test_a_wheel_serves_the_first_lesson_behind_a_token(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=Path(__file__).parent.parent, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    for needed in ("notebooks/09_your_own_data.ipynb", "pictures/canvas.js", "data/penguins.csv"):
        assert (tmp_path / "site/lrviz" / needed).is_file()

    env = {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in ("RUNTIME", "CONFIG")}
    env["PYTHONPATH"] = str(tmp_path / "site")
    command = [sys.executable, "-m", "lrviz", "my course", "--no-browser", "--allow-root"]
    server = subprocess.Popen(
        [*command, "--ip=127.0.0.1", "--port=0"], cwd=tmp_path, env=os.environ | env
    )
    try:
        deadline = time.monotonic() + 60
        while not list(tmp_path.glob("RUNTIME/*-open.html")):
            assert server.poll() is None and time.monotonic() < deadline
            time.sleep(0.1)
        about = json.loads(next(tmp_path.glob("RUNTIME/jpserver-*.json")).read_text())
        assert "01_linear_model.ipynb" in next(tmp_path.glob("RUNTIME/*-open.html")).read_text()
        url = f"http://127.0.0.1:{about['port']}/api/contents/01_linear_model.ipynb"
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with pytest.raises(urllib.error.HTTPError, match="403"):
            opener.open(url)
        assert json.load(opener.open(f"{url}?token={about['token']}"))["type"] == "notebook"
    finally:
        server.terminate()
        server.wait(30)
