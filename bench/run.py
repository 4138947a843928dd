"""Measures a2a-card against its peers: python3 bench/run.py [MEASURE...]

docs/performance.md gives the method and the current figures.
"""

import shutil
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import searching
import serving
import shapes
import storing
from crates import (
    CARD,
    CLIENT,
    OURS,
    RMCP,
    ROOT,
    SDK,
    SERVER,
    TOKIO,
    UTOIPA,
    WORK,
    bare,
    methods,
    with_skills,
    with_utoipa,
    write_crate,
)
from measure import medians, output, report, run, seconds

TARGET = WORK / "target"
STYLES = ("listed", "collected", "const-tags", "const")


def cpu(*command: str | Path, folder: Path = ROOT) -> float:
    return seconds(run(*command, folder=folder))


@cache
def tool(profile: str = "release") -> Path:
    run("cargo", "build", "-p", "a2a-card-xtask", "--profile", profile)
    return TARGET / profile.replace("dev", "debug") / "cargo-a2a-card"


def check(folder: Path) -> float:
    (folder / "src" / "main.rs").touch()
    return cpu("cargo", "check", folder=folder)


def check_time() -> None:
    added = {}
    for count, rounds in ((100, 21), (1000, 7)):
        folders = {
            "ours-bare": write_crate("ours-bare", OURS, bare(count)),
            "utoipa-bare": write_crate("utoipa-bare", UTOIPA, bare(count)),
            "utoipa": write_crate("with-utoipa", UTOIPA, with_utoipa(count)),
        } | {
            style: write_crate(f"ours-{style}", OURS, with_skills(count, style)) for style in STYLES
        }
        for folder in folders.values():
            check(folder)
        times = medians({name: partial(check, folder) for name, folder in folders.items()}, rounds)
        for style in STYLES:
            added[style, count] = times[style] - times["ours-bare"]
            theirs = times["utoipa"] - times["utoipa-bare"]
            report(f"cargo check, {count} {style} skills / utoipa", added[style, count], theirs)
    for style in STYLES:
        report(f"1000 / 100 {style} skills", added[style, 1000], added[style, 100])


def dispatch_time() -> None:
    folders = {
        "ours": write_crate("dispatched", SERVER, methods(100, "ours")),
        "ours-bare": write_crate("dispatched-bare", SERVER, methods(100, "bare")),
        "rmcp": write_crate("with-rmcp", RMCP, methods(100, "rmcp")),
        "rmcp-bare": write_crate("rmcp-bare", RMCP, methods(100, "bare")),
    }
    for folder in folders.values():
        check(folder)
    times = medians({name: partial(check, folder) for name, folder in folders.items()}, 11)
    ours, theirs = (times[side] - times[f"{side}-bare"] for side in ("ours", "rmcp"))
    report("cargo check, 100 dispatched skills / rmcp", ours, theirs)


def growth() -> None:
    if not shapes.growth(tool()):
        sys.exit("a command's cost does not follow the size of its input")


def cap() -> None:
    if not shapes.cap(tool()):
        sys.exit("a command does not fit in 500 MB")


def cold_builds(crates: dict[str, tuple[str, str]], rounds: int) -> dict[str, float]:
    """Each crate is its dependencies and its source."""

    def build(folder: Path) -> float:
        shutil.rmtree(WORK / "cold", ignore_errors=True)
        return cpu("cargo", "build", "--offline", "--target-dir", WORK / "cold", folder=folder)

    folders = {name: write_crate(f"cold-{name}", *crate) for name, crate in crates.items()}
    for folder in folders.values():
        run("cargo", "fetch", folder=folder)
    return medians({name: partial(build, folder) for name, folder in folders.items()}, rounds)


def cold_build() -> None:
    crates = {"bare": ("", bare(3)), "ours": (OURS, with_skills(3))}
    times = cold_builds(crates | {"utoipa": (UTOIPA, with_utoipa(3))}, 5)
    report("cold build / utoipa", times["ours"] - times["bare"], times["utoipa"] - times["bare"])


def cold_features() -> None:
    crates = {
        "sdk": (SDK + TOKIO, bare(3)),
        "server": (SERVER + TOKIO, methods(3, "ours")),
        "client": (CLIENT + TOKIO, bare(3)),
    }
    times = cold_builds(crates, 3)
    for feature in ("server", "client"):
        report(f"cold build with `{feature}` / the bare server SDK", times[feature], times["sdk"])


def first_run(what: str, folder: Path, *flags: str) -> None:
    cold = WORK / "cold"

    def first(folder: Path, *command: str) -> float:
        shutil.rmtree(cold, ignore_errors=True)
        return seconds(run("cargo", "--offline", *command, folder=folder, target=cold))

    document = 'println!("{}", <Api as utoipa::OpenApi>::openapi().to_pretty_json().unwrap());'
    peer = write_crate("first-utoipa", UTOIPA, with_utoipa(3, document))
    for package in (folder, peer):
        run("cargo", "fetch", folder=package)
    sides = {
        "ours": partial(first, folder, "xtask", "card", *flags),
        "utoipa": partial(first, peer, "run"),
    }
    times = medians(sides, 5)
    report(f"first cargo xtask card, {what} / utoipa", times["ours"], times["utoipa"])


def first_run_after_init() -> None:
    shutil.rmtree(WORK / "first-ours", ignore_errors=True)
    adopter = write_crate("first-ours", OURS, with_skills(3))
    run(tool("dev"), "card", "init", folder=adopter)
    first_run("after init", adopter)


def fresh_check() -> None:
    commands: dict[str, tuple[str | Path, ...]] = {
        "build": ("cargo", "build", "-p", "kitchen"),
        "installed": (tool(), "card", "--check", "-p", "kitchen"),
        "through cargo xtask": ("cargo", "xtask", "card", "--check", "-p", "kitchen"),
    }
    for command in commands.values():
        run(*command)
    times = medians({name: partial(cpu, *command) for name, command in commands.items()}, 21)
    for name in list(commands)[1:]:
        report(f"card --check, {name} / cargo build", times[name], times["build"])


def validate() -> None:
    python = WORK / "venv" / "bin" / "python"
    run(sys.executable, "-m", "venv", WORK / "venv")
    run(python, "-m", "pip", "install", "-r", ROOT / "tests" / "interop" / "requirements.txt")
    parse = (
        "import sys; from a2a.types import AgentCard; "
        "from google.protobuf.json_format import Parse; Parse(open(sys.argv[1]).read(), AgentCard())"
    )
    sides = {
        "ours": partial(cpu, tool(), "card", "validate", CARD),
        "python": partial(cpu, python, "-c", parse, CARD),
    }
    times = medians(sides, 21)
    report("validate / Python a2a-sdk", times["ours"], times["python"])


def binary_size() -> None:
    def build(source: str) -> Path:
        run("cargo", "build", "--release", folder=write_crate("sized", OURS, source))
        return TARGET / "release" / "sized"

    for count in (3, 100):
        without = build(bare(count)).stat().st_size
        for style in ("listed", "collected"):
            binary = build(with_skills(count, style))
            growth, card = binary.stat().st_size - without, len(output(binary)) - 1
            report(f"binary growth / card, {count} {style} skills", growth, card, "bytes")


def memory() -> None:
    run("cargo", "build", "-p", "kitchen")
    binary, large = (TARGET / "debug" / "kitchen").read_bytes(), WORK / "large-artifact"
    with large.open("wb") as file:
        while file.tell() < 1 << 30:
            file.write(binary)
    try:
        # A forked child starts with this process's size, so this is an upper bound.
        used = run(tool(), "card", "extract", large)
    finally:
        large.unlink()
    print(f"extract from 1 GiB: at most {used.ru_maxrss / 1024:.0f} MB, {seconds(used):.2f} s")


MEASURES: dict[str, Callable[[], None]] = {
    "check": check_time,
    "dispatch": dispatch_time,
    "cold": cold_build,
    "features": cold_features,
    "first": partial(first_run, "in a clone", ROOT, "--check"),
    "init": first_run_after_init,
    "fresh": fresh_check,
    "validate": validate,
    "findable": searching.findable,
    "search": searching.search,
    "growth": growth,
    "cap": cap,
    "serve": serving.card,
    "send": serving.send,
    "stream": serving.stream,
    "fit": serving.fit,
    "store": serving.store,
    "large": serving.large,
    "database": storing.throughput,
    "million": storing.scale,
    "written": storing.written,
    "replicas": storing.delay,
    "size": binary_size,
    "memory": memory,
}

if __name__ == "__main__":
    chosen = sys.argv[1:] or list(MEASURES)
    if not set(chosen) <= set(MEASURES):
        sys.exit(f"the measures are: {' '.join(MEASURES)}")
    WORK.mkdir(parents=True, exist_ok=True)
    print(output("rustc", "--version"), end="")
    for measure in chosen:
        # A child's peak memory starts at its parent's, which an earlier measure would have raised.
        with ProcessPoolExecutor(1) as process:
            process.submit(MEASURES[measure]).result()
