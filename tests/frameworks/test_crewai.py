"""CrewAI, with an agent of its own that delegates."""

import json
import re
import unittest
from typing import Any

from crewai import Agent, BaseLLM, Task
from crewai.a2a import A2AClientConfig
from crewai.a2a.auth import BearerTokenAuth

from cases import CARD_PATH, DESCRIPTION, Cases


def reply_in(prompt):
    """What the agent has said since the model's last message, in the history that a prompt has."""
    messages = [json.loads(each) for each in re.findall(r"(?ms)^\{$.*?^\}$", prompt)]
    reply = ""
    for message in filter(lambda each: "role" in each, messages):
        text = "".join(part["text"] for part in message["parts"])
        reply = reply + text if message["role"] == "agent" else ""
    return reply


class Model(BaseLLM):
    script: Any

    def call(self, messages, **_):
        prompt = messages[-1]["content"]
        if self.script.shown:
            self.script.heard.append(reply_in(prompt))
        else:
            self.script.shown = prompt
        line = self.script.say()
        return json.dumps({"is_a2a": bool(line), "message": line or "That is all."})


class CrewAi(Cases, unittest.TestCase):
    trusts = True

    def play(self, url, script, token):
        remote = A2AClientConfig(
            endpoint=url + "/v0" + CARD_PATH,
            auth=BearerTokenAuth(token=token) if token else None,
            trust_remote_completion_status=self.trusts,
        )
        model = Model(model="scripted", script=script)
        agent = Agent(role="Clerk", goal="Delegate", backstory="None", llm=model, a2a=remote)
        task = Task(description="Begin.", expected_output="An answer", agent=agent)
        result = agent.execute_task(task)
        if self.trusts:
            script.heard.append(result)

    def test_without_trust_the_model_is_shown_no_answer(self):
        """Its prompt has the task's messages, and an answer is an artifact."""
        self.trusts = False
        self.assertEqual(self.converse("1994"), [""])

    def test_the_model_is_shown_the_description_and_the_skills(self):
        self.converse("1994")
        self.assertIn(DESCRIPTION, self.script.shown)
        self.assertIn("write-numeral", self.script.shown)
