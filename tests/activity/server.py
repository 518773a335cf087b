"""A double of ActivityWatch's REST API, as its two servers' source has it."""

import datetime as dt
import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


class Server(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.buckets, self.asked, self.instead, self.key = {}, [], None, None

    def events(self, name, start, end="2200-01-01T00:00:00+00:00", limit="-1"):
        """Newest first; those that touch the range, cut to it."""
        start, end, found = dt.datetime.fromisoformat(start), dt.datetime.fromisoformat(end), []
        for event in self.buckets[name]["events"]:
            began = dt.datetime.fromisoformat(event["timestamp"])
            first, last = max(began, start), min(began + dt.timedelta(0, event["duration"]), end)
            if first <= last:
                cut = {"timestamp": first.isoformat(), "duration": (last - first).total_seconds()}
                found.append((began, event | cut))
        found.sort(key=lambda each: each[0], reverse=True)
        return [event for _, event in found][: int(limit) if int(limit) >= 0 else None]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        server.asked.append(self.path)
        name = unquote(url.path.removeprefix("/api/0/buckets/").removesuffix("/events"))
        if name:
            answer = server.events(name, **dict(parse_qsl(url.query)))
        else:
            answer = {key: b | {"events": None} for key, b in server.buckets.items()}
        status, body = server.instead or (200, json.dumps(answer))
        if server.key and self.headers["Authorization"] != f"Bearer {server.key}":
            status, body = 401, "{}"
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
