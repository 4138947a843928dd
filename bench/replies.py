"""Probes an agent with the largest replies: python3 bench/replies.py [TOOL [SHAPE...]]

Each shape is served as the card, and then as the extended card. The probe must stay under 200 MB.
"""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from multiprocessing import Process
from pathlib import Path

import shapes
from measure import usage

MOST_MEGABYTES = 200
# Just under the largest card whose claims are read.
MOST_CHECKED_BYTES = (512 << 10) - 1000
# As long as the tool reads, with far more values than it takes.
FLOOD = "flood"
SMALL_CARD = """{"skills": [], "name": "A", "capabilities": {"extendedAgentCard": true},
    "supportedInterfaces": [{"url": "%s", "protocolBinding": "HTTP+JSON"}]}"""


def largest(shape: str, size: int) -> bytes:
    if shape == FLOOD:
        return b'{"skills":[' + b"0," * (size // 2) + b"0]}"
    return shapes.card(shape, shapes.most_repeats(shape, size), "a")


class Agent(BaseHTTPRequestHandler):
    large = b""

    def do_GET(self) -> None:
        status, body = 404, b'{"error": {"message": "Task not found"}}'
        if self.path in ("/large.json", "/extendedAgentCard"):
            status, body = 200, self.large
        elif self.path == "/small.json":
            status, body = 200, (SMALL_CARD % f"http://{self.headers['Host']}").encode()
        self.send_response(status)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body)

    def log_message(self, format: str, *arguments: object) -> None:
        pass


def serve(server: HTTPServer, shape: str, size: int) -> None:
    Agent.large = largest(shape, size)
    server.serve_forever()


@contextmanager
def agent(shape: str, size: int) -> Iterator[str]:
    """In another process, as a child's peak memory starts at the size of this one."""
    with HTTPServer(("127.0.0.1", 0), Agent) as server:
        process = Process(target=serve, args=(server, shape, size))
        process.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            process.kill()


def megabytes(tool: Path, url: str) -> float:
    with open(os.devnull, "wb") as nowhere:
        process = subprocess.Popen([tool, "card", "probe", url], stdout=nowhere, stderr=nowhere)
        used = usage(process)
    if process.returncode not in (0, 1):
        raise SystemExit(f"the probe of {url} gave no verdict: status {process.returncode}")
    return used.ru_maxrss * 1024 / 1e6


def main(tool: Path, names: Sequence[str]) -> bool:
    cards, replies = {}, {}
    for name in names:
        with agent(name, shapes.MOST_BYTES) as origin:
            cards[name] = megabytes(tool, f"{origin}/large.json")
            replies[name] = megabytes(tool, f"{origin}/small.json")
        with agent(name, MOST_CHECKED_BYTES) as origin:
            cards[name] = max(cards[name], megabytes(tool, f"{origin}/large.json"))
        print(f"{name}: {cards[name]:.0f} MB as the card, {replies[name]:.0f} MB as a reply")
    are_cards_small = shapes.summary(cards, "MB for a card", MOST_MEGABYTES)
    return shapes.summary(replies, "MB for a reply", MOST_MEGABYTES) and are_cards_small


if __name__ == "__main__":
    chosen = Path(sys.argv[1]).resolve() if sys.argv[1:] else shapes.release_tool()
    sys.exit(not main(chosen, sys.argv[2:] or [FLOOD, *shapes.SHAPES]))
