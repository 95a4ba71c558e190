#!/usr/bin/env python3
"""The smoke job's migration, app, test and collector. None of them waits or retries."""

import os
import sys
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path


def get(port_label: str, path: str) -> bytes:
    connection = HTTPConnection(os.environ[f"NOMAD_ADDR_{port_label}"])
    connection.request("GET", path)
    response = connection.getresponse()
    if response.status != 200:
        raise OSError(f"{port_label} answered {response.status} for {path}")
    return response.read()


class Shop(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        body = b"ok" if self.path == "/health" else get("db", "/price")
        self.send_response(200)
        self.end_headers()
        self.wfile.write(body)


def migrate() -> None:
    Path(os.environ["NOMAD_ALLOC_DIR"], "data", "price").write_text("3")
    print("the database now has a price of", get("db", "/price").decode())


def serve() -> None:
    address = (os.environ["NOMAD_IP_app"], int(os.environ["NOMAD_PORT_app"]))
    try:
        HTTPServer(address, Shop).serve_forever()
    except KeyboardInterrupt:
        print("shutting down")


def test(expected: str) -> None:
    price = get("app", "/price").decode()
    if price != expected:
        print(f"expected a price of {expected}, but the app says {price}", file=sys.stderr)
        sys.exit(7)
    print("1 passed")


def dump() -> None:
    print("outcome:", os.environ["RUNNER_OUTCOME"])
    if folder := os.environ.get("RUNNER_OUTPUT_DIR"):
        Path(folder, "dump.txt").write_bytes(get("db", "/price"))


match sys.argv[1:]:
    case ["migrate"]:
        migrate()
    case ["serve"]:
        serve()
    case ["test", expected]:
        test(expected)
    case ["dump"]:
        dump()
    case _:
        sys.exit("usage: shop.py migrate | serve | test PRICE | dump")
