"""Microsoft Agent Framework, with the agent called directly and as a model's tool."""

import asyncio
import unittest
from uuid import uuid4

import httpx
from a2a.client import A2ACardResolver
from agent_framework import (
    Agent,
    BaseChatClient,
    ChatResponse,
    Content,
    FunctionInvocationLayer,
    Message,
)
from agent_framework.a2a import A2AAgent

from cases import DESCRIPTION, Cases, bearer


class Model(FunctionInvocationLayer, BaseChatClient):
    def __init__(self, script):
        super().__init__()
        self.script = script

    async def _inner_get_response(self, *, messages, options, **_):
        last = messages[-1].contents[0]
        if last.type == "function_result":
            self.script.heard.append(last.result)
        else:
            self.script.shown = str([tool.to_json_schema_spec() for tool in options["tools"]])
        said = "That is all."
        if line := self.script.say():
            said = Content.from_function_call(uuid4().hex, "remote", arguments={"task": line})
        return ChatResponse(messages=[Message("assistant", [said])])


class Framework(Cases):
    def play(self, url, script, token):
        async def play():
            async with httpx.AsyncClient(headers=bearer(token)) as http:
                await self.drive(url, http, script)

        asyncio.run(play())


class AgentFramework(Framework, unittest.TestCase):
    """This way does not stream."""

    async def drive(self, url, http, script):
        remote = A2AAgent(url=url + "/rpc", http_client=http)
        session = remote.create_session()
        while line := script.say():
            script.heard.append((await remote.run(line, session=session)).text)


class AgentFrameworkTool(Framework, unittest.TestCase):
    """This way streams."""

    async def drive(self, url, http, script):
        card = await A2ACardResolver(http, url).get_agent_card()
        tool = A2AAgent(agent_card=card, http_client=http).as_tool(name="remote")
        response = await Agent(Model(script), tools=[tool]).run("Begin.")
        self.asked = [request.text for request in response.user_input_requests]

    def test_a_question_back(self):
        """It ends the model's run and goes to the user, whose answer the tool cannot take."""
        self.assertEqual(self.converse("count"), [])
        self.assertEqual(self.asked, ["How far?"])

    def test_the_model_is_shown_the_description(self):
        self.converse("1994")
        self.assertIn(DESCRIPTION, self.script.shown)
        self.assertNotIn("write-numeral", self.script.shown)
