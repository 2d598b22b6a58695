"""A static host on this machine, with the habits and faults of real ones."""

import gzip
import mimetypes
import threading
import time
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

KNOWN_TO_MOODLE = (".html", ".js", ".css", ".txt", ".json", ".svg", ".png")
_zipped = cache(lambda body: gzip.compress(body, 6))


class Host:
    """Serves `files` (path to bytes) under `prefix`.

    `faults` maps part of a path to "missing", "truncated", "unplugged", or an Event to wait for.
    `line` is bits a second and seconds of latency, for the benchmark.
    """

    def __init__(self, files, prefix="/course/week-3/", compress=False, moodle=False, line=None):
        self.files, self.prefix, self.compress, self.moodle = files, prefix, compress, moodle
        self.line, self._line_free, self._line_lock = line, 0, threading.Lock()
        self.faults = {}
        self.caching = "max-age=600"
        self.served = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.host = self
        self._server.handle_error = lambda *_: None
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        self.url = self.origin + prefix

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        for fault in self.faults.values():
            if isinstance(fault, threading.Event):
                fault.set()
        self._server.shutdown()
        self._server.server_close()

    def carry(self, size):
        """Waits until the line, which all connections share, has carried that many bytes."""
        with self._line_lock:
            # A little credit makes up for waking late.
            start = max(self._line_free, time.monotonic() - 0.005)
            self._line_free = done = start + 8 * size / self.line[0]
        time.sleep(max(done - time.monotonic(), 0))

    def hold(self, part):
        """Keeps back every file whose path has `part`, until the returned Event is set."""
        self.faults[part] = threading.Event()
        return self.faults[part]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        host = self.server.host
        path = unquote(urlsplit(self.path).path)
        name = (path + "index.html" * path.endswith("/")).removeprefix(host.prefix)
        body = host.files.get(name)
        if host.line:
            time.sleep(host.line[1])
        fault = next((fault for part, fault in host.faults.items() if part in name), None)
        if fault == "unplugged":
            self.close_connection = True
            return None
        if body is None or fault == "missing":
            return self.send_error(404)
        if isinstance(fault, threading.Event):
            fault.wait()
        if fault == "truncated":
            body = body[: len(body) // 2]
        known = not host.moodle or name.endswith(KNOWN_TO_MOODLE)
        kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
        self.send_response(200)
        self.send_header("Content-Type", kind if known else "document/unknown")
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Cache-Control", "no-store" if fault == "truncated" else host.caching)
        if host.compress:
            body = _zipped(body)
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        host.served.append((name, len(body)))
        piece = 32_000 if host.line else len(body) + 1
        for at in range(0, len(body), piece):
            if host.line:
                host.carry(min(piece, len(body) - at))
            self.wfile.write(body[at : at + piece])
        return None

    def log_message(self, *_):
        pass
