"""The web edition on a local server, for the tests and the benchmarks."""

import gzip
from contextlib import contextmanager, suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


@contextmanager
def serve(folder):
    """As `python -m http.server` does, but as ignorant as an old host. Gives its address."""

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            with suppress(ConnectionError):  # a page was closed while it loaded
                super().__init__(*arguments, directory=folder)

        def guess_type(self, path):
            unknown = path.endswith((".mjs", ".wasm"))
            return "application/octet-stream" if unknown else super().guess_type(path)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def megabytes(site, lang):
    """What reading every page in one language can fetch, from a host that uses gzip."""
    pages = list((site / lang).glob("*.html"))
    html = "".join(page.read_text(encoding="utf-8") for page in pages)
    assets = [
        path
        for path in (site / "assets").rglob("*.*")
        if path.is_file() and (path.parent.name not in ("stills", "lessons") or path.name in html)
    ]
    return sum(len(gzip.compress(path.read_bytes(), 6)) for path in pages + assets) / 1e6
