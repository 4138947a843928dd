"""Runs commands and takes their CPU time."""

import os
import statistics
import subprocess
from collections.abc import Callable, Mapping
from pathlib import Path
from resource import struct_rusage

from crates import ROOT, WORK

Word = str | Path
ENVIRONMENT = os.environ | {"CARGO_INCREMENTAL": "0", "CARGO_TARGET_DIR": str(WORK / "target")}


def output(*command: Word, folder: Path = ROOT) -> str:
    return subprocess.check_output(command, cwd=folder, env=ENVIRONMENT, text=True)


def usage(process: "subprocess.Popen[bytes]") -> struct_rusage:
    """Waits for `process`, and gives what it and its children used."""
    _, status, used = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return used


def run(*command: Word, folder: Path = ROOT, target: Path = WORK / "target") -> struct_rusage:
    environment = ENVIRONMENT | {"CARGO_TARGET_DIR": str(target)}
    log = WORK / "last-command.log"
    with log.open("wb") as file:
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=file, stderr=file)
        used = usage(process)
    # A warning would mean that const evaluation came near its limit.
    if process.returncode or "warning:" in log.read_text():
        raise SystemExit(f"{command} failed or warned:\n{log.read_text()}")
    return used


def seconds(used: struct_rusage) -> float:
    return used.ru_utime + used.ru_stime


def medians(sides: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    """Runs the sides in turn, so that drift in the machine's speed reaches all alike."""
    samples = [{name: side() for name, side in sides.items()} for _ in range(rounds)]
    return {name: statistics.median(sample[name] for sample in samples) for name in sides}


def report(what: str, ours: float, theirs: float, unit: str = "s") -> None:
    print(f"{what}: {ours / theirs:.3g} ({ours:.6g} / {theirs:.6g} {unit})", flush=True)
