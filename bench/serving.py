"""Measures Endpoint, and Server on its memory store. One thread answers one loopback connection."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from crates import CARD
from measure import medians, report
from servers import ANSWER, Server, message, request, sends, serving, streams

MAX_TASKS = 10_000
ROUNDS = 15


@contextmanager
def full(*agents: str) -> Iterator[dict[str, Server]]:
    """Servers whose stores are full, as they are for most of their lives."""
    with ExitStack() as stack:
        servers = {agent: stack.enter_context(serving(agent, str(MAX_TASKS))) for agent in agents}
        for server in servers.values():
            server.load(sends(MAX_TASKS), ANSWER)
        yield servers


def card() -> None:
    def rate(route: str) -> float:
        get = "GET /.well-known/agent-card.json HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n"
        with serving("card", route, CARD) as server:
            return server.rate([get] * 20_000, {"skills": 1})

    routes = ("endpoint", "sdk", "static")
    rates = medians({route: partial(rate, route) for route in routes}, ROUNDS)
    for other in routes[1:]:
        report(f"requests, Endpoint / {other}", rates["endpoint"], rates[other], "per CPU second")


def send() -> None:
    count = 2000

    def rate(server: Server) -> float:
        return server.rate(sends(count), ANSWER)

    def rate_0_3(server: Server) -> float:
        fields = {"kind": "message", "role": "user", "parts": [{"kind": "text", "text": "RR123"}]}
        calls = [request("message/send", message("", **fields), path="/v0") for _ in range(count)]
        return server.rate(calls, {"is at the depot": 1, "completed": 1})

    with full("async", "blocking", "sdk", "peer") as servers:
        sides = {agent: partial(rate, server) for agent, server in servers.items()}
        rates = medians(sides | {"0.3": partial(rate_0_3, servers["async"])}, ROUNDS)
    for ours, other in (("async", "sdk"), ("async", "peer"), ("blocking", "sdk"), ("0.3", "async")):
        report(f"SendMessage, {ours} / {other}", rates[ours], rates[other], "per CPU second")


def stream() -> None:
    def rate(agent: str, count: int, pieces: int) -> float:
        with serving(agent, str(MAX_TASKS)) as server:
            return server.rate(*streams(count, pieces))

    sides = {agent: partial(rate, agent, 50, 100) for agent in ("async", "sdk", "peer")}
    sides |= {
        str(pieces): partial(rate, "async", 10_000 // pieces, pieces) for pieces in (1000, 10_000)
    }
    rates = medians(sides, ROUNDS)
    for other in ("sdk", "peer"):
        report(f"streams of 100 pieces / {other}", rates["async"], rates[other], "per CPU second")
    report("CPU for 10,000 / 1,000 pieces", 1 / rates["10000"], 1 / rates["1000"])


def fit() -> None:
    def rate(server: Server, **fields: object) -> float:
        # Only the last of the twenty skills reads this.
        text = '{"number": "RR123", "t": 1}'
        calls = [request("SendMessage", message(text, **fields)) for _ in range(2000)]
        return server.rate(calls, ANSWER)

    with serving("twenty", str(MAX_TASKS)) as server:
        named = partial(rate, server, metadata={"skillId": "t"})
        rates = medians({"fit": partial(rate, server), "named": named}, ROUNDS)
    report("a skill of 20 by its fit / by name", rates["fit"], rates["named"], "per CPU second")


def store() -> None:
    with serving("async", str(MAX_TASKS)) as server:
        peaks = []
        for _ in range(10):
            server.load(sends(20_000), ANSWER)
            peaks.append(server.peak_megabytes())
        report("memory after 200,000 / 20,000 tasks", peaks[-1], peaks[0], "MB")

    def list_time(server: Server) -> float:
        return 1 / server.rate([request("ListTasks", {})] * 1000, {'"totalSize":10': 1})

    with serving("async", "20000") as few, serving("async", "20000") as many:
        for server, each in ((few, 10), (many, 100)):
            others = [send for caller in range(100) for send in sends(each, f"other-{caller}")]
            server.load(sends(10) + others, ANSWER)
        sides = {"few": partial(list_time, few), "many": partial(list_time, many)}
        times = medians(sides, ROUNDS)
    report("ListTasks beside 10,000 / 1,000 tasks of others", times["many"], times["few"])


def large() -> None:
    def show(what: str, server: Server) -> None:
        print(f"peak memory, {what}: {server.peak_megabytes():.0f} MB", flush=True)

    parts = [{"data": [{"": 0}] * 19_900}]
    with serving("asking", str(MAX_TASKS)) as server:
        for _ in range(153):
            server.call("SendMessage", message(parts=parts))
        show("153 messages of 19,900 objects", server)
    with serving("asking", str(MAX_TASKS)) as server:
        task = server.call("SendMessage", message(parts=parts))["task"]
        for _ in range(26):
            server.call("SendMessage", message(parts=parts, taskId=task["id"]))
        show("27 of them on one task", server)
    with serving("async", str(MAX_TASKS)) as server:
        for _ in range(50):
            # The answer repeats the text.
            server.call("SendMessage", message("x" * 500_000))
        show("50 tasks of 1 MB", server)
        page, listed = {"nextPageToken": ""}, 0
        while listed < 50:
            query = {"includeArtifacts": True, "pageToken": page["nextPageToken"]}
            page = server.call("ListTasks", query)
            listed += len(page["tasks"])
        show("after listing them", server)
