"""Runs every command on cards of costly shapes: python3 bench/shapes.py [--cap] [TOOL [SHAPE...]]

Ten times the size may take 15 times the CPU time, and 1 MB may take 200 MB of memory. With `--cap`,
each shape is made as large as the tool reads, and must fit in 500 MB of address space.
"""

import argparse
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from crates import WORK
from measure import run, seconds, usage

FOLDER = WORK / "shapes"
SMALL, LARGE = 100_000, 1_000_000
MOST_RATIO, MOST_MEGABYTES = 15, 200
# A ratio that is over is measured again, as other work on the machine only ever adds to a time.
RETRIES = 4
CAP_BYTES = 500_000_000
# Just under the limits on an input.
MOST_BYTES, MOST_VALUES = (16 << 20) - 10_000, 598_000

# A shape gives JSON members that replace the plain card's, from a count of repeats and a letter
# that makes two cards of one shape differ throughout.
Shape = Callable[[int, str], dict[str, str]]


def repeated(pattern: str, count: int, letter: str = "") -> str:
    """`@` stands for a name that is new in each repeat."""
    return ",".join(pattern.replace("@", f"{letter}{index:06x}") for index in range(count))


def listed(key: str, pattern: str, around: str = "[%s]") -> Shape:
    return lambda count, letter: {key: around % repeated(pattern, count, letter)}


def text(key: str, piece: str, around: str = '"%s"') -> Shape:
    return lambda count, letter: {key: around % (piece * count + letter)}


def both(one: Shape, other: Shape) -> Shape:
    return lambda count, letter: one(count, letter) | other(count, letter)


def fixed(key: str, value: str) -> Shape:
    return lambda _count, _letter: {key: value}


def changing_skills(old: str, new: str) -> Shape:
    """The same skills on both cards, with these members."""

    def shape(count: int, letter: str) -> dict[str, str]:
        members = (old if letter == "a" else new).replace("@", f"{letter}@")
        return {"skills": "[" + repeated('{"id":"@",' + members + "}", count) + "]"}

    return shape


def stray_keys(count: int, letter: str) -> dict[str, str]:
    return {f"{letter}{index:06x}": "0" for index in range(count)}


def skill(members: str) -> str:
    return '[{"id":"a","name":"A","description":"A.","tags":["a"],' + members + "}]"


INTERFACE = '{"url":"https://a.example/%s","protocolBinding":"JSONRPC","protocolVersion":"0.3"}'
PLAIN = {
    "name": '"Records"',
    "description": '"Finds records."',
    "version": '"1.0.0"',
    "supportedInterfaces": "[" + INTERFACE % "" + "]",
    "capabilities": '{"streaming":true}',
    "defaultInputModes": '["text/plain"]',
    "defaultOutputModes": '["text/plain"]',
    "skills": skill('"examples":["a"]'),
}
PARAMS = '{"extensions":[{"uri":"a:b","params":{"a":%s}}]}'
FLOWS = (
    '{"type":"oauth2","flows":{"authorizationCode":{},"clientCredentials":{},"implicit":{},'
    '"password":{},"deviceCode":{}}}'
)
REQUIRED = '{"schemes":{"@":{}}}'
SCOPED = '{"schemes":{"a":{"list":["@"]}}}'
DELETE = "\x7f"

SHAPES: dict[str, Shape] = {
    "numbers": listed("capabilities", "0", PARAMS % "[%s]"),
    "deep-lists": listed("capabilities", "[" * 120 + "]" * 120, PARAMS % "[%s]"),
    "deep-objects": listed("capabilities", '{"":' * 120 + "0" + "}" * 120, PARAMS % "[%s]"),
    "long-text": text("description", "a word "),
    "escapes": text("description", "\\u001b\\n"),
    "controls": text("skills", DELETE, skill('"examples":["%s"]')),
    "utf-16": text("description", "潮"),
    "secrets": text("description", "a://b:c@d "),
    "many-keys": both(stray_keys, listed("skills", "{}")),
    "repeated-keys": listed("provider", '"url":0', "{%s}"),
    "long-keys": text("securitySchemes", DELETE, '{"%s":' + FLOWS + "}"),
    "empty-skills": listed("skills", "{}"),
    "named-skills": listed("skills", '"a"'),
    "tags": listed("skills", '"@"', '[{"id":"' + DELETE * 100 + '","tags":[%s]}]'),
    "extensions": listed("extensions", '"@"'),
    "interfaces": listed("supportedInterfaces", INTERFACE % "@"),
    "old-interfaces": listed("additionalInterfaces", '{"url":"@"}'),
    # At both limits at once.
    "long-interfaces": listed("additionalInterfaces", '{"url":"@' + "a" * 66 + '"}'),
    "long-version": both(
        lambda count, _letter: {"protocolVersion": '"1.' + "0" * count + '"'},
        listed("supportedInterfaces", '{"url":0}'),
    ),
    "skills-by-modes": both(
        listed("defaultInputModes", '"a/@"'),
        changing_skills('"inputModes":[]', '"inputModes":["a/b"]'),
    ),
    "skills-by-requirements": both(
        listed("securityRequirements", REQUIRED),
        changing_skills(*[f'"securityRequirements":[{REQUIRED}]'] * 2),
    ),
    "unknown-schemes": listed("securityRequirements", REQUIRED),
    "old-requirements": listed("security", '{"@":[""]}'),
    "scopes": listed("securityRequirements", SCOPED),
    "schemes": listed("securitySchemes", '"@":' + FLOWS, "{%s}"),
    "flows-by-requirements": both(
        fixed("securitySchemes", '{"a":' + FLOWS + "}"), listed("security", '{"a":["@"]}')
    ),
}

KEYGEN = "keygen --kid bench --out ../key.json --jwks ../jwks.json"
SIGN = "sign --key ../key.json --max-bytes 100000000"
COMMANDS = (
    "validate a.json",
    "validate --format json --registry google a.json",
    "validate --format github --protocol 0.3 a.json",
    "diff a.json b.json",
    "convert --to 1.0 a.json",
    "convert --to 0.3 a.json",
    "import a.json",
    "snapshot a.json",
    f"{SIGN} a.json",
    "verify --jwks ../jwks.json signed.json",
)


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    status: int


def card(name: str, count: int, letter: str) -> bytes:
    members = PLAIN | SHAPES[name](count, letter)
    json = "{" + ",".join(f'"{key}":{value}' for key, value in members.items()) + "}"
    return json.encode("utf-16" if name == "utf-16" else "utf-8")


def values(json: bytes) -> int:
    """About how many keys and values there are, as no shape repeats these marks in text."""
    return sum(json.count(mark) for mark in (b",", b'":', b"[", b"{")) - (
        json.count(b"[]") + json.count(b"{}")
    )


def most_repeats(name: str, size: int) -> int:
    one, more = card(name, 1, "a"), card(name, 101, "a")
    count = 100 * (size - len(one)) // (len(more) - len(one))
    if values(more) > values(one):
        count = min(count, 100 * MOST_VALUES // (values(more) - values(one)))
    return count


def write_cards(name: str, size: int, signatures: str) -> None:
    count = most_repeats(name, size)
    folder = FOLDER / str(size)
    folder.mkdir(exist_ok=True)
    for letter in "ab":
        (folder / f"{letter}.json").write_bytes(card(name, count, letter))
    # These fail only once the whole card has been hashed.
    encoding = "utf-16" if name == "utf-16" else "utf-8"
    unsigned = (folder / "a.json").read_text(encoding)
    (folder / "signed.json").write_text(unsigned[:-1] + signatures, encoding)


def cost(tool: Path, command: str, size: int) -> Cost:
    capped = f'ulimit -v {CAP_BYTES // 1024}; ulimit -t 120; exec "$0" card {command}'
    with open(os.devnull, "wb") as nowhere:
        process = subprocess.Popen(
            ["sh", "-c", capped, tool], cwd=FOLDER / str(size), stdout=nowhere, stderr=nowhere
        )
        used = usage(process)
    return Cost(seconds(used), used.ru_maxrss * 1024 / 1e6, process.returncode)


def make_signatures(tool: Path) -> str:
    """Makes a key, and gives the end of a card that it signed."""
    folder = FOLDER / "plain"
    shutil.rmtree(FOLDER, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / "a.json").write_bytes(card("long-text", 1, "a"))
    for command in (KEYGEN, f"{SIGN} a.json --compact --out a.json"):
        run(tool, "card", *command.split(), folder=folder)
    signed = (folder / "a.json").read_text()
    return signed[signed.index(',"signatures"') :]


def costs(
    tool: Path, names: Sequence[str], sizes: Sequence[int]
) -> Iterator[tuple[str, list[Cost]]]:
    """For each shape and command, the cost at each size."""
    signatures = make_signatures(tool)
    # In another process, as a child's peak memory starts at the size of this one.
    with ProcessPoolExecutor(1) as writer:
        for name in names:
            for size in sizes:
                writer.submit(write_cards, name, size, signatures).result()
            for command in COMMANDS:
                best = [cost(tool, command, size) for size in sizes]
                for _ in range(RETRIES):
                    if best[-1].seconds > MOST_RATIO * best[0].seconds:
                        again = [cost(tool, command, size) for size in sizes]
                        best = [min(pair) for pair in zip(best, again, strict=True)]
                yield f"{name}: {command}", best


def summary(figures: dict[str, float], what: str, most: float) -> bool:
    """Prints the worst figure and every one over `most`, and says whether there is none."""
    worst = max(figures, key=figures.__getitem__)
    print(f"worst {what}: {figures[worst]:.3g}, of at most {most} ({worst})", flush=True)
    over = [case for case, figure in figures.items() if figure > most]
    for case in over:
        print(f"  over: {figures[case]:.3g} ({case})")
    return not over


def all_ended(cases: dict[str, list[Cost]]) -> bool:
    """Whether each command gave a verdict on its card, rather than aborting or not running."""
    failed = [case for case, found in cases.items() if {cost.status for cost in found} - {0, 1}]
    for case in failed:
        print(f"  no verdict: status {[cost.status for cost in cases[case]]} ({case})")
    return not failed


def growth(tool: Path, names: Sequence[str] = tuple(SHAPES)) -> bool:
    """Prints the worst costs at 1 MB against 100 KB, and says whether all are in bounds."""
    cases = dict(costs(tool, names, (SMALL, LARGE)))
    ratios = {case: large.seconds / small.seconds for case, (small, large) in cases.items()}
    peaks = {case: large.megabytes for case, (_, large) in cases.items()}
    slowest = max(cases, key=lambda case: cases[case][1].seconds)
    print(f"slowest at 1 MB: {cases[slowest][1].seconds:.2f} s ({slowest})")
    in_time = summary(ratios, "CPU time at 1 MB / at 100 KB", MOST_RATIO)
    return in_time & summary(peaks, "MB of memory at 1 MB", MOST_MEGABYTES) & all_ended(cases)


def cap(tool: Path, names: Sequence[str] = tuple(SHAPES)) -> bool:
    """Prints the worst memory for the largest inputs, and says whether all fit under the cap."""
    cases = dict(costs(tool, names, (MOST_BYTES,)))
    peaks = {case: largest.megabytes for case, (largest,) in cases.items()}
    return summary(peaks, "MB of memory at the limits", CAP_BYTES // 10**6) & all_ended(cases)


def release_tool() -> Path:
    WORK.mkdir(parents=True, exist_ok=True)
    run("cargo", "build", "--package", "a2a-card-xtask", "--release")
    return WORK / "target" / "release" / "cargo-a2a-card"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cap", action="store_true", help="try the largest inputs instead")
    parser.add_argument("tool", nargs="?", type=Path, help="a build to use, instead of making one")
    parser.add_argument("shapes", nargs="*", help=f"some of: {' '.join(SHAPES)}")
    given = parser.parse_args()
    if not set(given.shapes) <= set(SHAPES):
        parser.error(f"the shapes are: {' '.join(SHAPES)}")
    chosen = given.tool.resolve() if given.tool else release_tool()
    sys.exit(not (cap if given.cap else growth)(chosen, given.shapes or tuple(SHAPES)))
