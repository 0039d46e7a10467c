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
from types import SimpleNamespace

import pytest
from jupyter_server.services.config import ConfigManager
from jupyterlab.labapp import LabApp
from lab import LESSONS

import lrviz
from lrviz import launcher
from lrviz.launcher import copy_lessons, lessons, main

ROOT = Path(__file__).parent.parent


@pytest.fixture
def launched(tmp_path, monkeypatch):
    """JupyterLab's options and default settings, in place of starting it."""
    seen = SimpleNamespace()

    def launch(options):
        seen.options = options
        seen.settings = ConfigManager(config_dir_name="labconfig").get("default_setting_overrides")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(tmp_path / "theirs"))
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path / "config"))
    monkeypatch.setattr(LabApp, "launch_instance", launch)
    yield seen
    lrviz.language("en")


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
        ("--lang en mine --port 9000", "mine", "--port 9000"),
        ("mine --port 9000", "mine", "--port 9000"),
    ],
)
def test_options_pass_through(words, folder, options, tmp_path, launched):
    main(words.split())
    assert len(list((tmp_path / folder).glob("*.ipynb"))) == len(lessons()) > 0
    assert [word for word in launched.options if "App." not in word] == options.split()


@pytest.mark.parametrize("pack", [False, True])
def test_chinese_lessons_get_a_folder_of_their_own(pack, tmp_path, monkeypatch, launched):
    for name, text in [("01_a.ipynb", "English"), ("zh/01_a.ipynb", "中文")]:
        (tmp_path / "site/notebooks" / name).parent.mkdir(parents=True)
        (tmp_path / "site/notebooks" / name).write_text(text, encoding="utf-8")
    monkeypatch.setattr(launcher, "__file__", str(tmp_path / "site/launcher.py"))
    packs = SimpleNamespace(names={"fr_FR", "zh_CN"} if pack else {"fr_FR"})
    monkeypatch.setattr(launcher, "entry_points", lambda group: packs)
    main(["mine"])
    assert launched.settings == {}
    main(["mine", "--lang", "zh"])
    assert (tmp_path / "mine/01_a.ipynb").read_text(encoding="utf-8") == "English"
    assert (tmp_path / "mine/zh/01_a.ipynb").read_text(encoding="utf-8") == "中文"
    assert "--LabApp.default_url=/lab/tree/zh/01_a.ipynb" in launched.options
    assert lrviz.language() == "zh"
    assert list(launched.settings.values()) == ([{"locale": "zh_CN"}] if pack else [])
    assert not (tmp_path / "config").exists() and not (tmp_path / "theirs").exists()


def test_the_command_speaks_chinese(tmp_path, capsys, launched):
    copy_lessons(tmp_path / "课", "zh")
    (tmp_path / "课/zh" / lessons("zh")[0].name).write_text("mine")
    main(["课", "--lang", "zh"])
    with pytest.raises(SystemExit):
        main(["--lang", "zh", "--help"])
    lines = capsys.readouterr().out.splitlines()
    assert lessons("zh")[0].name in lines[1]
    assert [line for line in lines if line and line.isascii()] == []


def test_an_unknown_language_is_refused(tmp_path, capsys, launched):
    with pytest.raises(SystemExit):
        main(["--lang", "xx"])
    assert "invalid choice: 'xx'" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_version_and_a_file_in_the_way(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"lrviz {lrviz.__version__}\n"
    (tmp_path / "taken").touch()
    with pytest.raises(SystemExit, match="cannot put the lessons"):
        main([str(tmp_path / "taken")])


def test_a_wheel_serves_the_first_lesson_behind_a_token(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    for needed in [
        *(lesson.relative_to(ROOT) for lesson in LESSONS.values()),
        *(script.relative_to(ROOT / "lrviz") for script in ROOT.glob("lrviz/**/*.[jc]s*")),
        "data/penguins.csv",
        "locales/zh/LC_MESSAGES/lrviz.mo",
        *(f"notebooks/zh/{lesson.name}" for lesson in lessons()),
    ]:
        assert (tmp_path / "site/lrviz" / needed).is_file()

    env = {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in ("RUNTIME", "CONFIG")}
    env["PYTHONPATH"] = str(tmp_path / "site")
    command = [sys.executable, "-m", "lrviz", "my course", "--no-browser", "--allow-root"]
    server = subprocess.Popen(
        [*command, "--ip=127.0.0.1", "--port=0"], cwd=tmp_path, env=os.environ | env
    )
    try:
        deadline = time.monotonic() + 60
        while not any(page.stat().st_size for page in tmp_path.glob("RUNTIME/*-open.html")):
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
