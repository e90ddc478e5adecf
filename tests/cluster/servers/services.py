"""Stand-ins for X and Jetstream on loopback. Each connection is served the next script."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

from cluster.servers.java import HOST

HOLD = "stay connected, and say nothing"
START = 1_725_911_162_000_000


def skeet(number, text, author="did:plc:a", operation="create"):
    commit = {"operation": operation, "collection": "app.bsky.feed.post", "rkey": f"r{number}"}
    if operation != "delete":
        commit["record"] = {"text": text, "createdAt": "2024-09-09T19:46:02Z", "langs": ["en"]}
    return {"did": author, "time_us": START + number * 10**6, "kind": "commit", "commit": commit}


def tweet(number, rule="1", created_at="2024-09-09T19:46:02.000Z"):
    post = {"id": str(number), "author_id": "7", "text": f"flu {number}", "lang": "en"}
    place = {"id": "p", "full_name": "Austin, TX", "place_type": "city", "country_code": "US"}
    return {
        "data": post | {"created_at": created_at, "geo": {"place_id": "p"}},
        "includes": {
            "users": [{"id": "7", "username": "ann", "location": "Texas"}],
            "places": [place],
        },
        "matching_rules": [{"id": rule}],
    }


def _line(item):
    return item if isinstance(item, bytes) else json.dumps(item).encode()


@contextmanager
def _serving(server, scheme, port, scripts):
    state = server.state = SimpleNamespace(
        url=f"{scheme}://{HOST}:{port}",
        scripts=list(scripts),
        queries=[],
        held=threading.Event(),
        over=threading.Event(),
    )
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield state
    finally:
        state.over.set()
        server.shutdown()


def _next_script(state, path):
    state.queries.append(parse_qs(urlsplit(path).query))
    return state.scripts.pop(0) if state.scripts else [HOLD]


@contextmanager
def jetstream(*scripts):
    """A script is a list of events, or an HTTP status."""
    from websockets.exceptions import ConnectionClosed
    from websockets.sync.server import serve

    def admit(connection, request):
        connection.script = _next_script(server.state, request.path)
        return connection.respond(connection.script, "") if type(connection.script) is int else None

    def send(connection):
        with suppress(ConnectionClosed):
            for item in connection.script:
                if item is HOLD:
                    server.state.held.set()
                    connection.recv()
                connection.send(_line(item), text=True)

    server = serve(send, HOST, 0, process_request=admit)
    with _serving(server, "ws", server.socket.getsockname()[1], scripts) as state:
        yield state


class _X(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        state = self.server.state
        if self.headers["Authorization"] != f"Bearer {state.token}":
            return self._answer(
                401, {"title": "Unauthorized", "detail": self.headers["Authorization"]}
            )
        url = urlsplit(self.path)
        if url.path == "/2/tweets/search/stream/rules":
            at = int(parse_qs(url.query).get("pagination_token", [0])[0])
            more = {"next_token": str(at + 1)} if at + 1 < len(state.rules) else {}
            return self._answer(200, {"data": state.rules[at : at + 1], "meta": more})
        assert url.path == "/2/tweets/search/stream"
        script = _next_script(state, self.path)
        return (
            self._answer(script, {"title": "No"}) if type(script) is int else self._stream(script)
        )

    def do_POST(self):
        state, asked = (
            self.server.state,
            json.loads(self.rfile.read(int(self.headers["Content-Length"]))),
        )
        first = 1 + max((int(rule["id"]) for rule in state.rules), default=0)
        added = [rule | {"id": str(n)} for n, rule in enumerate(asked.get("add", ()), first)]
        gone = asked.get("delete", {}).get("ids", ())
        state.rules = [rule for rule in state.rules if rule["id"] not in gone] + added
        self._answer(200, {"data": added})

    def _answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", len(_line(body)))
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(_line(body))

    def _stream(self, script):
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        self.close_connection = True
        for item in script:
            if item is HOLD:
                self.server.state.held.set()
                self.server.state.over.wait()
                return
            line = _line(item) + b"\r\n"
            # A chunk need not end where a line does.
            for chunk in (line[:1], line[1:]):
                self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))

    def log_message(self, *_):
        pass


@contextmanager
def x_stream(token, *scripts, rules=()):
    with (
        ThreadingHTTPServer((HOST, 0), _X) as server,
        _serving(server, "http", server.server_port, scripts) as state,
    ):
        state.token, state.rules = token, list(rules)
        yield state
