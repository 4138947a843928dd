"""What every caller must be able to do with the example agents."""

import json
import os
import subprocess
from pathlib import Path

import loopback
from script import Script, as_taught

CARD_PATH = "/.well-known/agent-card.json"
PROSE = "Please put the year 1994 into Roman numerals."
COUNTED = "I II III done"
DESCRIPTION = json.loads(
    (Path(__file__).parents[2] / "examples/roman-numerals/agent-card.json").read_text()
)["description"]


def bearer(token):
    return {"Authorization": f"Bearer {token}"} if token else {}


class Cases:
    """For a test case whose `play(url, script, token)` has a framework act out a script."""

    def converse(self, *lines, example="roman-numerals", token=None):
        """Starts an example, says the lines to it, and gives the reply to each."""
        settings = {"PORT": "0", "MEMBER_TOKEN": "member", "KEEPER_TOKEN": "keeper"}
        program = Path(os.environ["PROGRAMS"], example)
        self.script = Script(lines)
        with subprocess.Popen([program], env=settings, stdout=subprocess.PIPE, text=True) as agent:
            try:
                self.play(agent.stdout.readline().split()[-1], self.script, token)
            finally:
                agent.kill()
        self.assertEqual(loopback.refused, [])
        return self.script.heard

    def test_prose_is_told_what_to_send_and_that_is_answered_once(self):
        lesson, answer = self.converse(PROSE, as_taught("write-numeral"))
        self.assertEqual(lesson.count('"write-numeral"'), 1, lesson)
        self.assertEqual(answer, "MCMXCIV")

    def test_a_streamed_answer_arrives_whole(self):
        self.assertEqual(self.converse("count to 3"), [COUNTED])

    def test_a_failure_is_read_and_the_next_message_is_answered(self):
        failure, answer = self.converse("5000", "1994")
        self.assertEqual(failure.count("Roman numerals run from 1 to 3999"), 1, failure)
        self.assertEqual(answer, "MCMXCIV")

    def test_a_question_back(self):
        self.assertEqual(self.converse("count", "3"), ["How far?", COUNTED])

    def test_a_struct_arrives_as_its_json(self):
        borrow = '{"tool": "drill", "days": 2}'
        [loan] = self.converse(borrow, example="tool-library", token="member")
        self.assertEqual(json.loads(loan), {"tool": "drill", "member": "member", "days": 2})
