"""A webhook's server, on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        assert self.headers["Content-Type"] == "application/json"
        self.server.posts.append(json.loads(body))
        reply = self.server.replies.pop(0) if self.server.replies else 200
        if reply == "silence":
            self.server.closing.wait()
        else:
            status, headers, text = reply if isinstance(reply, tuple) else (reply, {}, "")
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def hook(monkeypatch):
    """The webhook's server. It keeps `posts`, and gives its `replies` before it gives 200."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hook) as server:
        server.posts, server.replies, server.closing = [], [], threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        url = f"http://127.0.0.1:{server.server_port}/s3cret"
        monkeypatch.setenv("FOURCOUNTS_WEBHOOK_URL", url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.closing.set()
        server.shutdown()
