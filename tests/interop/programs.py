"""Builds and runs the programs under test."""

import json
import subprocess
from functools import cache
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent


@cache
def executables() -> dict[str, str]:
    """Builds the workspace's binaries and examples, and gives their paths by name."""
    build = "cargo build --workspace --all-features --bins --examples --message-format=json"
    lines = subprocess.check_output([*build.split(), "--quiet"], cwd=ROOT, text=True).splitlines()
    programs = [message for message in map(json.loads, lines) if message.get("executable")]
    return {program["target"]["name"]: program["executable"] for program in programs}


def built(name: str) -> str:
    return executables()[name]


def card(*arguments: str | Path, stdin: str = "") -> subprocess.CompletedProcess[str]:
    command = [built("cargo-a2a-card"), "card", *arguments]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)


def js_sdk(*arguments: str | Path, stdin: str = "") -> str:
    command = ["node", HERE / "js_sdk.mjs", *arguments]
    return subprocess.check_output(command, input=stdin, text=True)
