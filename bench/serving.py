"""Measures Endpoint and Server. One server thread answers one loopback connection."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from crates import CARD, WORK
from measure import Word, medians, report, run

MAX_TASKS = "10000"


@cache
def program() -> Path:
    run("cargo", "build", "--release", "-p", "serve-bench")
    return WORK / "target" / "release" / "serve-bench"


@dataclass
class Server:
    pid: int
    address: str

    def load(self, kind: str, count: int, caller: str = "one") -> None:
        run(program(), "load", self.address, kind, str(count), caller)

    def rate(self, kind: str, count: int) -> float:
        """Requests per second of the server's CPU time."""
        before = self.cpu_seconds()
        self.load(kind, count)
        return count / (self.cpu_seconds() - before)

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.pid}/stat").read_text().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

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


def card() -> None:
    def rate(route: str) -> float:
        with serving("card", route, CARD) as server:
            return server.rate("card", 100_000)

    rates = medians({route: partial(rate, route) for route in ("endpoint", "sdk", "static")}, 5)
    for other in ("sdk", "static"):
        report(f"requests, Endpoint / {other}", rates["endpoint"], rates[other], "per CPU second")


def send() -> None:
    def rate(agent: str, kind: str) -> float:
        with serving("agent", agent, MAX_TASKS) as server:
            return server.rate(kind, 20_000)

    sides = {agent: partial(rate, agent, "send") for agent in ("async", "blocking", "sdk")}
    rates = medians(sides | {"0.3": partial(rate, "async", "send-0.3")}, 7)
    for ours, other in (("async", "sdk"), ("blocking", "sdk"), ("0.3", "async")):
        report(f"SendMessage, {ours} / {other}", rates[ours], rates[other], "per CPU second")


def store() -> None:
    with serving("agent", "async", MAX_TASKS) as server:
        server.load("send", 20_000)
        early = server.peak_megabytes()
        server.load("send", 180_000)
        report("memory after 200,000 / 20,000 tasks", server.peak_megabytes(), early, "MB")

    def list_time(others: int) -> float:
        with serving("agent", "async", "20000") as server:
            server.load("send", 10)
            for caller in range(100):
                server.load("send", others // 100, f"other-{caller}")
            return 1 / server.rate("list", 5000)

    times = medians({str(others): partial(list_time, others) for others in (1000, 10_000)}, 5)
    report("ListTasks beside 10,000 / 1,000 tasks of others", times["10000"], times["1000"])
