"""The `lrviz` command: put the lessons in a working folder and open JupyterLab there."""

import argparse
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from lrviz import __version__

DEFAULT_FOLDER = "lrviz-lessons"


def lessons() -> list[Path]:
    """The installed notebooks: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    inside = package / "notebooks"
    return sorted((inside if inside.is_dir() else package.parent / "notebooks").glob("*.ipynb"))


def copy_lessons(folder: Path) -> list[str]:
    """Add the lessons that are missing, and name those that are there but differ."""
    folder.mkdir(parents=True, exist_ok=True)
    different = []
    for lesson in lessons():
        copy = folder / lesson.name
        if copy.exists() or copy.is_symlink():
            if _text_of(copy) != _text_of(lesson):
                different.append(lesson.name)
        else:
            with copy.open("xb") as file:  # "x" fails rather than overwrite
                file.write(lesson.read_bytes())
    return different


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="lrviz",
        usage="lrviz [folder] [JupyterLab options]",
        description="Copy the lessons to a working folder and open JupyterLab there. "
        "Files already in the folder are never overwritten.",
        epilog="Other options go to JupyterLab, for example: lrviz course --port 9000 --no-browser",
        allow_abbrev=False,
    )
    parser.add_argument("folder", nargs="?", help=f"where to work (default: {DEFAULT_FOLDER})")
    parser.add_argument("--version", action="version", version=f"lrviz {__version__}")
    words = sys.argv[1:] if argv is None else argv
    parser.parse_known_args(words)  # answers --help and --version before the slow import

    from jupyterlab.labapp import LabApp

    folders, options = _split(words, flags=set(LabApp.flags))
    if len(folders) > 1:
        parser.error(f"give one folder, not {len(folders)}: {', '.join(folders)}")
    folder = Path(folders[0] if folders else DEFAULT_FOLDER).expanduser().absolute()
    try:
        different = copy_lessons(folder)
    except OSError as error:
        sys.exit(f"lrviz: cannot put the lessons in {folder}: {error.strerror}.")
    print(f"The lessons are in {folder}", flush=True)
    if different:
        print(
            f"These differ from the installed lessons, and are left as they are: "
            f"{', '.join(different)}.\nFor a fresh copy, rename yours and run lrviz again.",
            flush=True,
        )
    ours = [
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{quote(lessons()[0].name)}",
        # Otherwise JupyterLab asks the network for news, updates and extensions.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    given = {option.partition("=")[0] for option in options}
    ours = [option for option in ours if option.partition("=")[0] not in given]
    with _configured():
        LabApp.launch_instance(ours + options)  # type: ignore[no-untyped-call]


@contextmanager
def _configured() -> Iterator[None]:
    """Add a folder to Jupyter's configuration, which merges it with the user's own."""
    files = {
        "jupyter_server_config.d/lrviz.json": {
            "ServerApp": {"jpserver_extensions": {"lrviz.lab": True}}
        },
    }
    with TemporaryDirectory(prefix="lrviz-") as folder:
        for name, content in files.items():
            Path(folder, name).parent.mkdir()
            Path(folder, name).write_text(json.dumps(content), encoding="utf-8")
        theirs = os.environ.get("JUPYTER_CONFIG_PATH")
        os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, [theirs, folder]))
        yield


def _split(words: list[str], flags: set[str]) -> tuple[list[str], list[str]]:
    """Tell a folder from an option's value, as in `--port 9000` against `--no-browser course`."""
    folders: list[str] = []
    options: list[str] = []
    for before, word in zip(["", *words], words, strict=False):
        wants_value = before[:1] == "-" and "=" not in before and before.lstrip("-") not in flags
        (options if word.startswith("-") or wants_value else folders).append(word)
    return folders, options


def _text_of(notebook: Path) -> list[str] | None:
    """The cells' text. Running a lesson changes its outputs, which is no difference to report."""
    try:
        return ["".join(cell["source"]) for cell in json.loads(notebook.read_bytes())["cells"]]
    except (OSError, ValueError, KeyError, TypeError):
        return None
