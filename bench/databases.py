"""Makes empty databases in a temporary folder, and reads what they use."""

import os
import re
import shutil
import socket
import sqlite3
import subprocess
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import Word
from servers import Server, cpu_seconds

BARE_TABLE = "CREATE TABLE IF NOT EXISTS bare (id text PRIMARY KEY, entry text)"


@dataclass
class Sqlite:
    path: Path
    random_id = "lower(hex(randomblob(18)))"
    random_key = "randomblob(32)"

    @property
    def url(self) -> str:
        return f"sqlite://{self.path}"

    def sql(self, statement: str) -> list[str]:
        """Gives the first column."""
        with closing(sqlite3.connect(self.path, isolation_level=None)) as connection:
            connection.execute("PRAGMA cache_size = -1000000")
            return [str(row[0]) for row in connection.execute(statement)]

    def settle(self) -> None:
        self.sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def cpu_seconds(self) -> dict[int, float]:
        """SQLite runs in the server's process."""
        return {}

    def bytes_written(self, server: Server) -> int:
        return int(Path(f"/proc/{server.pid}/io").read_text().split("write_bytes:")[1].split()[0])

    def bytes_held(self) -> int:
        return self.path.stat().st_size

    def inserts_a_second(self, size: int, callers: int, each: int) -> float:
        """SQLite has one writer at a time, so the callers take turns on one connection."""
        with closing(sqlite3.connect(self.path, isolation_level=None)) as connection:
            connection.executescript(
                f"PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; {BARE_TABLE}"
            )
            started = time.perf_counter()
            for _ in range(callers * each):
                connection.execute(f"INSERT INTO bare VALUES ({self.random_id}, ?)", ["x" * size])
            return callers * each / (time.perf_counter() - started)


@dataclass
class Postgres:
    url: str
    pid: int
    random_id = "gen_random_uuid()::text"
    random_key = "sha256(uuid_send(gen_random_uuid()))"

    def sql(self, statement: str) -> list[str]:
        command: list[Word] = [postgres_program("psql"), "-XAtqc", statement, self.url]
        return subprocess.check_output(command, text=True).splitlines()

    def settle(self) -> None:
        self.sql("VACUUM ANALYZE")
        self.sql("CHECKPOINT")

    def cpu_seconds(self) -> dict[int, float]:
        """Of each of PostgreSQL's processes."""
        seconds = {}
        for pid in map(int, subprocess.check_output(["pgrep", "-P", str(self.pid)]).split()):
            with suppress(OSError):
                seconds[pid] = cpu_seconds(pid)
        return seconds

    def bytes_written(self, _: Server) -> int:
        """To the write-ahead log."""
        return int(self.sql("SELECT pg_current_wal_insert_lsn() - '0/0'")[0])

    def bytes_held(self) -> int:
        return int(self.sql("SELECT pg_database_size(current_database())")[0])

    def inserts_a_second(self, size: int, callers: int, each: int) -> float:
        self.sql(f"SET client_min_messages = warning; {BARE_TABLE}")
        options = ["-nf-", "-Mprepared", f"-c{callers}", f"-t{each}", self.url]
        insert = f"INSERT INTO bare VALUES ({self.random_id}, '{'x' * size}')"
        printed = subprocess.check_output(
            [postgres_program("pgbench"), *options], input=insert, text=True
        )
        return float(re.findall(r"tps = ([\d.]+)", printed)[0])


Database = Sqlite | Postgres


def postgres_program(name: str) -> Path:
    """Debian keeps these off the path."""
    initdb = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=shutil.which("initdb"))
    if not initdb:
        raise SystemExit("this measure needs PostgreSQL's programs; install them")
    return Path(initdb).resolve().with_name(name)


@contextmanager
def sqlite() -> Iterator[Callable[[], Database]]:
    with TemporaryDirectory() as folder:
        yield lambda: Sqlite(Path(folder, f"{uuid.uuid4()}.db"))


@contextmanager
def postgres() -> Iterator[Callable[[], Database]]:
    """A server with its default settings, on loopback."""
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.getuid() == 0 else None
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    base = f"postgres://bench@127.0.0.1:{port}"

    def control(program: str, *arguments: str) -> None:
        command: list[Word] = [postgres_program(program), "-D", folder, *arguments]
        subprocess.run(command, user=user, cwd=folder, stdout=subprocess.DEVNULL, check=True)

    def create() -> Database:
        name, pid = f"d{uuid.uuid4().hex}", Path(folder, "postmaster.pid").read_text().split()[0]
        Postgres(f"{base}/postgres", int(pid)).sql(f"CREATE DATABASE {name}")
        return Postgres(f"{base}/{name}", int(pid))

    with TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        control("initdb", "--username=bench", "--auth=trust", "--encoding=UTF8", "--no-sync")
        control("pg_ctl", "start", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k ''")
        try:
            yield create
        finally:
            control("pg_ctl", "stop", "--mode=immediate")
