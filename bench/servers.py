"""Starts the servers of bench/serve, calls them, and reads what they use."""

import json
import subprocess
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from typing import Any

from crates import ROOT, WORK
from measure import Word, run

Json = dict[str, Any]
# Texts that each answer must hold, and how often at least.
Expected = Mapping[str, int]

ANSWER = {"is at the depot": 1, "TASK_STATE_COMPLETED": 1}


@cache
def program() -> Path:
    run("cargo", "build", "--release", folder=ROOT / "bench" / "serve")
    return WORK / "target" / "release" / "serve-bench"


def message(text: str = "RR123", **fields: object) -> Json:
    """With an id as real clients make them, which `Server` looks for among earlier messages."""
    own = {"messageId": str(uuid.uuid4()), "role": "ROLE_USER", "parts": [{"text": text}]}
    return {"message": own | fields}


def rpc(method: str, params: Json) -> str:
    call = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return json.dumps(call, separators=(",", ":"))


def headers(caller: str = "one") -> dict[str, str]:
    return {"Content-Type": "application/json", "A2A-Version": "1.0", "X-Key": f"key-{caller}"}


def request(method: str, params: Json, caller: str = "one", path: str = "/rpc") -> str:
    body = rpc(method, params)
    fields = headers(caller) | {"Host": "127.0.0.1", "Content-Length": len(body)}
    head = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    return f"POST {path} HTTP/1.1\r\n{head}\r\n{body}"


def sends(count: int, caller: str = "one") -> list[str]:
    return [request("SendMessage", message(), caller) for _ in range(count)]


def streams(count: int, pieces: int) -> tuple[list[str], Expected]:
    requests = [request("SendStreamingMessage", message(str(pieces))) for _ in range(count)]
    return requests, ANSWER | {"piece ": pieces}


def cpu_seconds(pid: int) -> float:
    # Linux's clock for a process, which is finer than the ticks in /proc.
    return time.clock_gettime(~pid << 3 | 2)


@dataclass
class Server:
    pid: int
    address: str

    def load(
        self, requests: Sequence[str], expected: Expected, connections: int = 1, pipeline: int = 10
    ) -> float:
        """Gives the seconds that it took. With a pipeline, the server never waits for a client."""
        load = {
            "address": self.address,
            "requests": requests,
            "connections": connections,
            "pipeline": pipeline,
            "expected": list(expected.items()),
        }
        return float(subprocess.check_output([program(), "load"], input=json.dumps(load).encode()))

    def rate(self, requests: Sequence[str], expected: Expected) -> float:
        """Requests per second of the server's CPU time."""
        before = cpu_seconds(self.pid)
        self.load(requests, expected)
        return len(requests) / (cpu_seconds(self.pid) - before)

    @contextmanager
    def post(self, method: str, params: Json) -> Iterator[HTTPResponse]:
        with closing(HTTPConnection(self.address)) as connection:
            connection.request("POST", "/rpc", rpc(method, params), headers())
            yield connection.getresponse()

    def call(self, method: str, params: Json) -> Json:
        with self.post(method, params) as response:
            reply = json.load(response)
        if "result" not in reply:
            raise SystemExit(f"{method} failed: {reply}")
        return dict(reply["result"])

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024


@contextmanager
def serving(*arguments: Word) -> Iterator[Server]:
    with subprocess.Popen([program(), *arguments], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield Server(process.pid, process.stdout.readline().strip())
        finally:
            process.terminate()
