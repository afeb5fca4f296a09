"""A stand-in on loopback for those who publish files, and for the Hugging Face hub."""

import hashlib
import http.server
import json
import threading
from contextlib import contextmanager
from types import SimpleNamespace
from urllib.parse import urlsplit

FIRST, SECOND = "1" * 40, "2" * 40
REFS = {"main": SECOND, "v1": FIRST, FIRST: FIRST, SECOND: SECOND}


def listing(path):
    """A file as the hub lists it: weights by their SHA-256, and the rest as git does."""
    content = path.read_bytes()
    oid = hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()
    entry = {"type": "file", "path": path.name, "size": len(content), "oid": oid}
    if path.suffix == ".safetensors":
        sha256 = hashlib.sha256(content).hexdigest()
        entry["lfs"] = {"oid": sha256, "size": len(content), "pointerSize": 130}
    return entry


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        state = self.server.state
        state.seen.append(self.path)
        match urlsplit(self.path).path.strip("/").split("/"):
            case ["api", "models", "some", "model", "tree", ref] if ref in REFS:
                files = (state.folder / REFS[ref]).iterdir()
                self.answer(json.dumps([listing(file) for file in files]).encode())
            case ["api", "models", "some", "model", "revision", ref] if ref in REFS:
                files = [{"rfilename": file.name} for file in (state.folder / REFS[ref]).iterdir()]
                about = {"id": "some/model", "sha": REFS[ref], "siblings": files}
                self.answer(json.dumps(about).encode())
            case ["some", "model", "resolve", ref, name] if ref in REFS:
                self.send_file(state.folder / REFS[ref] / name, {"X-Repo-Commit": REFS[ref]})
            case [*_, name]:
                self.send_file(state.folder / name, {})

    do_HEAD = do_GET

    def send_file(self, path, headers):
        if not path.is_file():
            return self.answer(b"", headers | {"X-Error-Code": "EntryNotFound"}, 404)
        content, entry = path.read_bytes(), listing(path)
        headers |= {"ETag": entry.get("lfs", entry)["oid"], "Content-Length": len(content)}
        fault = self.server.state.faults.get(path.name)
        if fault == "cut":
            content = content[: len(content) // 2]
        elif fault == "altered":
            content = content[:-1] + bytes([content[-1] ^ 1])
        self.answer(content, headers)

    def answer(self, content, headers=None, status=200):
        self.send_response(status)
        for name, value in ({"Content-Length": len(content)} | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@contextmanager
def publishing(folder):
    """Serves the folder's files, and its folders FIRST and SECOND as commits of `some/model`.

    `faults` maps a file's name to "cut" or "altered", and `seen` lists the requests.
    """
    folder.mkdir(exist_ok=True)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        server.state = SimpleNamespace(folder=folder, url=url, faults={}, seen=[])
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server.state
        finally:
            server.shutdown()
