"""Measures Server on SQLite and on PostgreSQL. Every side waits for the disk at each commit."""

import json
import random
import statistics
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from databases import Database, postgres, sqlite
from measure import medians, report
from servers import ANSWER, Expected, Server, cpu_seconds, message, request, sends, serving, streams

CALLERS = 32
ROUNDS = 9


class Cost(NamedTuple):
    """The seconds that one request takes."""

    clock: float
    server_cpu: float = 0
    database_cpu: float = 0

    @property
    def cpu(self) -> float:
        return self.server_cpu + self.database_cpu


def kinds() -> Iterator[tuple[str, Callable[[], Database]]]:
    for kind in (sqlite, postgres):
        with kind() as create:
            yield kind.__name__, create


def cost(
    server: Server, database: Database, requests: Sequence[str], expected: Expected, callers: int
) -> Cost:
    own, others = cpu_seconds(server.pid), database.cpu_seconds()
    clock = server.load(requests, expected, callers, pipeline=1)
    used = sum(now - others.get(pid, 0) for pid, now in database.cpu_seconds().items())
    return Cost(*(total / len(requests) for total in (clock, cpu_seconds(server.pid) - own, used)))


def median_costs(sides: Mapping[str, Callable[[], Cost]]) -> dict[str, Cost]:
    samples = [{name: side() for name, side in sides.items()} for _ in range(ROUNDS)]
    return {
        name: Cost(*map(statistics.median, zip(*(it[name] for it in samples)))) for name in sides
    }


def throughput() -> None:
    def send(server: Server, database: Database, each: int) -> Cost:
        return cost(server, database, sends(CALLERS * each), ANSWER, CALLERS)

    def insert(database: Database, size: int) -> Cost:
        return Cost(1 / database.inserts_a_second(size, CALLERS, 50))

    for kind, create in kinds():
        own, other = create(), create()
        with serving("async", own.url) as server, serving("peer", other.url) as peer:
            server.load(sends(1), ANSWER, pipeline=1)
            size = int(own.sql("SELECT bytes FROM a2a_tasks")[0])
            sides = {
                "ours": partial(send, server, own, 50),
                "peer": partial(send, peer, other, 10),
                "bare": partial(insert, create(), size),
            }
            ours, theirs, bare = median_costs(sides).values()
        report(f"{kind}, tasks / peer", 1 / ours.clock, 1 / theirs.clock, "a second")
        report(f"{kind}, tasks / peer", 1 / ours.cpu, 1 / theirs.cpu, "per CPU second")
        report(
            f"{kind}, tasks / inserts of {size} bytes", 1 / ours.clock, 1 / bare.clock, "a second"
        )
        if ours.database_cpu:
            report(f"{kind}, its CPU for a task / the server's", ours.database_cpu, ours.server_cpu)


def fill(database: Database, count: int) -> list[str]:
    """Copies a real task, so that one caller has them all. Gives the ids of some."""
    with serving("async", database.url) as server:
        task = server.call("SendMessage", message())["task"]
    database.sql(f"""
        WITH RECURSIVE copies (place) AS (
            SELECT 1 UNION ALL SELECT place + 1 FROM copies WHERE place < {count - 1}
        )
        INSERT INTO a2a_tasks
            (id, owner, tenant, context, state, changed_at, version, bytes, lease)
        SELECT {database.random_id}, owner, tenant, {database.random_key}, state,
            changed_at - {count} + place, version, bytes, lease
        FROM a2a_tasks, copies""")
    database.sql(f"""
        INSERT INTO a2a_events
        SELECT t.row_id, e.version, CASE WHEN e.version = 0 THEN {database.random_key} END,
            replace(e.entry, '{task["id"]}', t.id)
        FROM a2a_tasks t CROSS JOIN a2a_events e WHERE t.row_id > 1 AND e.task = 1""")
    database.settle()
    return database.sql("SELECT id FROM a2a_tasks ORDER BY random() LIMIT 10000")


def scale() -> None:
    def call(method: str, server: Server, database: Database, ids: list[str]) -> Cost:
        if method == "GetTask":
            gets = [request(method, {"id": chosen}) for chosen in random.sample(ids, 500)]
            return cost(server, database, gets, ANSWER, 1)
        if method == "ListTasks":
            return cost(server, database, [request(method, {})] * 50, {"COMPLETED": 50}, 1)
        return cost(server, database, sends(100), ANSWER, 1)

    for kind, create in kinds():
        small, large = create(), create()
        few, many = fill(small, 10_000), fill(large, 1_000_000)
        print(f"{kind}, bytes on the disk for a task: {large.bytes_held() / 1_000_000:.0f}")
        with serving("async", small.url) as on_small, serving("async", large.url) as on_large:
            for method in ("GetTask", "ListTasks", "SendMessage"):
                sides = {
                    "many": partial(call, method, on_large, large, many),
                    "few": partial(call, method, on_small, small, few),
                }
                slow, fast = median_costs(sides).values()
                what = f"{kind}, {method} among 1,000,000 / 10,000"
                report(what, slow.clock, fast.clock)
                report(what, slow.cpu, fast.cpu, "CPU s")


def written() -> None:
    def stream(server: Server, database: Database, pieces: int) -> float:
        before = database.bytes_written(server)
        server.load(*streams(1, pieces))
        return database.bytes_written(server) - before

    for kind, create in kinds():
        database = create()
        with serving("async", database.url) as server:
            sides = {
                str(count): partial(stream, server, database, count) for count in (10_000, 1000)
            }
            many, few = medians(sides, 5).values()
        report(f"{kind}, written for 10,000 / 1,000 pieces", many, few, "bytes")


def delay() -> None:
    def follow(task_id: str, server: Server) -> float:
        with server.post("SubscribeToTask", {"id": task_id}) as response:
            timed = [(time.time(), line) for line in response if b"artifactUpdate" in line]
        # The last piece only closes the answer.
        updates = [
            (at, json.loads(line[5:])["result"]["artifactUpdate"]) for at, line in timed[:-1]
        ]
        return statistics.median(
            at - float(said)
            for at, it in updates
            for said in it["artifact"]["parts"][0]["text"].split()
        )

    with postgres() as create, ThreadPoolExecutor() as threads:
        url = create().url
        with serving("ticking", url) as near, serving("ticking", url) as far:
            start = message() | {"configuration": {"returnImmediately": True}}
            task = near.call("SendMessage", start)["task"]
            other, same = threads.map(partial(follow, task["id"]), (far, near))
    report("postgres, an event's delay on another replica / on the same", other, same)
