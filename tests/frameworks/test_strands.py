"""Strands Agents, with the tool that it ships around its `A2AAgent`."""

import json
import unittest
from uuid import uuid4

import httpx
from a2a.client import ClientConfig
from strands import Agent, models
from strands.vended_tools.a2a_client import make_a2a_client

from cases import COUNTED, DESCRIPTION, Cases, bearer


class Model(models.Model):
    """Reads the card, and then sends the script's lines."""

    def __init__(self, endpoint, script):
        self.endpoint, self.script = endpoint, script

    def get_config(self):
        return {}

    # Abstract, and never called here.
    update_config = structured_output = None

    def decide(self, result):
        if not result:
            return {"operation": "discover"}
        text = result["content"][0]["text"]
        if not self.script.shown:
            self.script.shown = text
        elif result["status"] == "success":
            blocks = json.loads(text)["message"]["content"]
            self.script.heard.append("\n".join(block["text"] for block in blocks))
        else:
            self.script.heard.append(text)
        line = self.script.say()
        return line and {"operation": "send_message", "message": line}

    async def stream(self, messages, *_, **__):
        call = self.decide(messages[-1]["content"][0].get("toolResult"))
        start, delta = {}, {"text": "That is all."}
        if call:
            start = {"toolUse": {"name": "a2a_client", "toolUseId": uuid4().hex}}
            delta = {"toolUse": {"input": json.dumps(call | {"endpoint": self.endpoint})}}
        yield {"messageStart": {"role": "assistant"}}
        yield {"contentBlockStart": {"start": start}}
        yield {"contentBlockDelta": {"delta": delta}}
        yield {"contentBlockStop": {}}
        yield {"messageStop": {"stopReason": "tool_use" if call else "end_turn"}}


class Strands(Cases, unittest.TestCase):
    def play(self, url, script, token):
        config = ClientConfig(httpx_client=httpx.AsyncClient(headers=bearer(token)))
        tool = make_a2a_client(allowed_endpoints=[(url + "/v0", config)])
        Agent(Model(url + "/v0", script), tools=[tool], callback_handler=None)("Begin.")

    def test_the_model_can_read_the_whole_card(self):
        self.converse("1994")
        card = json.loads(self.script.shown)
        self.assertEqual(card["description"], DESCRIPTION)
        self.assertIn("write-numeral", [skill["id"] for skill in card["skills"]])

    def test_a_question_back(self):
        """Strands names no task, so a bare answer is a new request: the model must ask in full."""
        question, bare, answer = self.converse("count", "3", "count to 3")
        self.assertIn("How far?", question)
        self.assertEqual([bare, answer], ["III", COUNTED])
