"""Google's Agent Development Kit, with the agent as a sub-agent and as a tool."""

import asyncio
import unittest
from collections.abc import Callable

import httpx
from google.adk.agents import LlmAgent
from google.adk.agents.remote_a2a_agent import RemoteA2aAgent
from google.adk.models import BaseLlm, LlmResponse
from google.adk.runners import InMemoryRunner
from google.adk.tools.agent_tool import AgentTool
from google.genai.types import ModelContent, Part

from cases import CARD_PATH, COUNTED, DESCRIPTION, Cases, bearer


class Model(BaseLlm):
    model: str = "scripted"
    decide: Callable

    async def generate_content_async(self, llm_request, stream=False):
        yield LlmResponse(content=ModelContent(self.decide(llm_request)))


class Adk(Cases):
    description = ""

    def play(self, url, script, token):
        async def play():
            async with httpx.AsyncClient(headers=bearer(token)) as http:
                remote = RemoteA2aAgent(
                    "remote", url + CARD_PATH, description=self.description, httpx_client=http
                )
                await self.drive(remote, script)

        asyncio.run(play())


class AdkSubAgent(Adk, unittest.TestCase):
    """The model only hands over, so the script is the user's."""

    async def drive(self, remote, script):
        def hand_over(request):
            script.shown = script.shown or request.config.system_instruction
            return Part.from_function_call(name="transfer_to_agent", args={"agent_name": "remote"})

        root = LlmAgent(name="root", model=Model(decide=hand_over), sub_agents=[remote])
        runner = InMemoryRunner(root)
        while line := script.say():
            events = await runner.run_debug(line, quiet=True)
            final = [each for each in events if each.author == "remote" and not each.partial]
            parts = [part for each in final if each.content for part in each.content.parts]
            # ADK repeats an answered question, as a thought.
            parts = [part for part in parts if not part.thought]
            # A question comes as a call to a function, which a plain message answers.
            said = [part.text or part.function_call.args["input_required"] for part in parts]
            script.heard.append("".join(said))

    def test_the_model_is_shown_the_description(self):
        self.converse("1994")
        self.assertIn(DESCRIPTION, self.script.shown)
        self.assertNotIn("write-numeral", self.script.shown)

    def test_a_bare_number_is_converted(self):
        self.assertEqual(self.converse("1994"), ["MCMXCIV"])

    def test_a_tool_is_stocked_under_its_exact_name(self):
        lines = "saw", "What can I borrow?"
        _, shelf = self.converse(*lines, example="tool-library", token="keeper")
        self.assertEqual(shelf, "drill, ladder, saw")


class AdkAgentTool(Adk, unittest.TestCase):
    async def drive(self, remote, script):
        def call(request):
            if result := request.contents[-1].parts[0].function_response:
                script.heard.append(result.response["result"])
            else:
                script.shown = str(request.config)
            if line := script.say():
                return Part.from_function_call(name="remote", args={"request": line})
            return Part(text="That is all.")

        root = LlmAgent(name="root", model=Model(decide=call), tools=[AgentTool(remote)])
        await InMemoryRunner(root).run_debug("Begin.", quiet=True)

    def test_the_model_is_shown_a_description_only_if_it_is_given_one(self):
        for self.description in ("", DESCRIPTION):
            self.converse("1994")
            self.assertEqual(DESCRIPTION in self.script.shown, bool(self.description))

    def test_a_question_back(self):
        """The tool drops the question, so the model must ask again in full."""
        lost, answer = self.converse("count", "count to 3")
        self.assertIn("AgentTool cannot resume", lost)
        self.assertEqual(answer, COUNTED)
