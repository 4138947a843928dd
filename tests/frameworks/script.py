"""What stands for a model, or for a person, in every framework."""

import re
from collections.abc import Callable, Iterable

Line = str | Callable[[list[str]], str]


class Script:
    """Says its lines in turn. A line may be worked out from the replies so far."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self.lines = iter(lines)
        self.heard: list[str] = []
        # What the framework told the model about the agent, before the first call.
        self.shown = ""

    def say(self) -> str | None:
        line = next(self.lines, None)
        return line(self.heard) if callable(line) else line


def as_taught(skill: str) -> Line:
    """The message that the first reply shows for a skill."""

    def line(heard: list[str]) -> str:
        shown = re.search(rf'Send: (\{{.*"{skill}".*\}})', heard[0])
        if not shown:
            raise AssertionError(f"nothing to send to {skill} in {heard[0]!r}")
        return shown[1]

    return line
