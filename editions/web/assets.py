"""The files that all the pages share: Python, scripts, style, fonts and licences."""

import io
import json
import re
import zipfile
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path, PurePosixPath

from editions.web.supplies import HERE, PACKAGES, ROOT, node, supplies
from lrviz.pictures.packing import script

PYODIDE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"]
PYODIDE += ["pyodide-lock.json"]
COUNTED = ["pyodide.asm.wasm", "python_stdlib.zip"]  # those whose progress the worker can see
# What NumPy's wheel and the package hold that no page can use.
UNUSED = re.compile(r"/(tests|__pycache__|include|f2py|_examples)/|\.(pyi|pxd|a|pot?)$")


class Assets(dict[str, bytes]):
    def add(self, name: str, content: bytes) -> str:
        """Named after its content, so that a browser never pairs a new page with an old file."""
        path = PurePosixPath(name)
        name = f"assets/{path.with_stem(f'{path.stem}-{sha256(content).hexdigest()[:10]}')}"
        self[name] = content
        return name


def add_python(assets: Assets) -> dict[str, object]:
    """Returns what worker.js needs to know of it."""
    folder = f"assets/pyodide-{_versions()['pyodide']}/"
    for name in PYODIDE:
        assets[folder + name] = (_package("pyodide") / name).read_bytes()
    own = {
        path.relative_to(ROOT).as_posix(): path.read_bytes()
        for path in sorted([*(ROOT / "lrviz").rglob("*"), HERE / "runner.py"])
        if path.is_file()
    }
    archives = [assets.add("numpy.zip", _zip(_numpy())), assets.add("lrviz.zip", _zip(own))]
    size = sum(len(assets[name]) for name in [*archives, *(folder + name for name in COUNTED)])
    worker = assets.add("worker.js", (HERE / "browser/worker.js").read_bytes())
    return {"pyodide": folder, "archives": archives, "size": size, "worker": worker}


def add_script(assets: Assets) -> str:
    # Not a module, because a page that is opened as a file may load none.
    page = node("bundle", str(HERE / "browser/page.js"))
    return assets.add("page.js", f"(() => {{\n{script()}\n{page}}})();".encode())


def add_style(assets: Assets) -> str:
    katex = _package("katex") / "dist"

    def font(found: re.Match[str]) -> str:
        name = assets.add(found[1], (katex / found[1]).read_bytes())
        return f"src:url({name.removeprefix('assets/')})"

    theirs = (katex / "katex.min.css").read_text(encoding="utf-8")
    theirs = re.sub(r"src:url\((fonts/[^)]+\.woff2)\)[^;}]*", font, theirs)
    return assets.add("page.css", theirs.encode() + (HERE / "browser/page.css").read_bytes())


def licences() -> bytes:
    versions = _versions()
    pyodide = f"Pyodide {versions.pop('pyodide')}. Source: https://github.com/pyodide/pyodide"
    texts = {
        "lrviz": (ROOT / "LICENSE").read_bytes(),
        "The data in lrviz": (ROOT / "lrviz/data/README.md").read_bytes(),
        # Pyodide's package holds neither of these two texts.
        pyodide: (HERE / "licences/Pyodide.txt").read_bytes(),
        "Python, as part of Pyodide": (HERE / "licences/Python.txt").read_bytes(),
    }
    del versions["esbuild"]  # a tool, of which nothing reaches the site
    for name, version in versions.items():
        texts[f"{name} {version}"] = (_package(name) / "LICENSE").read_bytes()
    texts |= {name: text for name, text in _numpy().items() if ".dist-info/licenses/" in name}
    rule = "=" * 79
    sections = (f"{rule}\n{name}\n{rule}\n\n".encode() + text for name, text in texts.items())
    return "\ufeff".encode() + b"\n\n".join(sections)  # the mark tells a browser the encoding


def _versions() -> dict[str, str]:
    return dict(json.loads(PACKAGES.read_bytes())["dependencies"])


def _package(name: str) -> Path:
    return supplies() / "node_modules" / name


def _numpy() -> dict[str, bytes]:
    with zipfile.ZipFile(next(supplies().glob("numpy-*.whl"))) as wheel:
        return {name: wheel.read(name) for name in wheel.namelist() if not name.endswith("/")}


def _zip(files: Mapping[str, bytes]) -> bytes:
    """With no dates, so that an unchanged archive keeps its name."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            if not UNUSED.search(name):
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
