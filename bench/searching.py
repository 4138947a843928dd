"""Measures `card search` and `card findable` on generated cards."""

import json
import random
import shutil
import sys
from functools import partial
from itertools import accumulate
from pathlib import Path

from crates import WORK
from measure import medians, output, report, run, seconds
from shapes import release_tool

SKILLS_A_CARD = 10
PEER = Path(__file__).with_name("with_bm25s.py")


def write_cards(count: int) -> Path:
    """Words follow Zipf's law, as in prose, and each skill has a few of its own."""
    generator = random.Random(count)
    syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
    words = ["".join(generator.choices(syllables, k=3)) for _ in range(20_000)]
    weights = list(accumulate(1 / (rank + 10) for rank in range(len(words))))

    def sentence(length: int, topic: list[str]) -> str:
        common = generator.choices(words, cum_weights=weights, k=length - 2)
        return " ".join(["the", *common, "of", *generator.sample(topic, 2)]).capitalize() + "."

    def skill(number: int) -> dict[str, object]:
        topic = generator.sample(words, 6)
        return {
            "id": f"{topic[0]}-{number}",
            "name": " ".join(topic[:2]),
            "description": sentence(12, topic),
            "tags": topic[:3],
            "examples": [sentence(6, topic) for _ in range(3)],
        }

    folder = WORK / f"cards-{count}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for number in range(count):
        card = {
            "name": f"Agent {number}",
            "description": sentence(10, words[:100]),
            "skills": [skill(index) for index in range(SKILLS_A_CARD)],
        }
        (folder / f"{number:05}.json").write_text(json.dumps(card, indent=2))
    return folder


def cpu(*command: str | Path) -> float:
    return seconds(run(*command))


def findable() -> None:
    tool, cards = release_tool(), write_cards(1000)
    python = WORK / "venv-search" / "bin" / "python"
    run(sys.executable, "-m", "venv", python.parent.parent)
    run(python, "-m", "pip", "install", "bm25s==0.3.17", "PyStemmer==3.1.0")
    ours = (tool, "card", "findable", cards, "--allow", "hard-to-find")
    times = medians({"ours": partial(cpu, *ours), "bm25s": partial(cpu, python, PEER, cards)}, 5)
    report("findable on 1,000 cards / bm25s", times["ours"], times["bm25s"])


def search() -> None:
    tool, sides = release_tool(), {}
    for count in (1000, 10_000):
        cards = write_cards(count)
        query = json.loads((cards / "00000.json").read_text())["skills"][0]["description"]
        command = (tool, "card", "search", query, cards, "--format", "json", "--quiet")
        if not json.loads(output(*command)):
            sys.exit("the search found nothing")
        sides[str(count)] = partial(cpu, *command)
    times = medians(sides, 5)
    report("search of 10,000 cards / 1,000", times["10000"], times["1000"])
