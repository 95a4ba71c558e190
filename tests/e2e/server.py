"""A task for tests: `server.py PORT` listens once the file "go" exists.

/health answers 503 while the file "sick" exists. Each request is noted in the file "requests".
"""

import http.server
import os
import socketserver
import sys
import time


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        is_well = self.path == "/health" and not os.path.exists("sick")
        with open("requests", "a") as notes:
            print(self.command, self.path, self.headers["X-Probe"], is_well, file=notes)
        self.send_response(200 if is_well else 503)
        self.end_headers()

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


while not os.path.exists("go"):
    time.sleep(0.02)
socketserver.TCPServer.allow_reuse_address = True
socketserver.TCPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
