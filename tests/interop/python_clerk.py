"""Agents on the official Python SDK for our client. test_client.py lists their traits."""

import asyncio
import logging
import sys

from a2a.helpers import new_task_from_user_message, new_text_message, new_text_part
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCard, Message, Part
from google.protobuf.json_format import ParseDict
from starlette.applications import Starlette
from starlette.types import ASGIApp

import desk


class Clerk(AgentExecutor):
    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        message = context.message
        assert message
        task, part = context.current_task, message.parts[0]
        skill = "count" if task else message.metadata["skillId"]
        if skill == "echo":
            return await event_queue.enqueue_event(new_text_message(part.text))
        if not task:
            task = new_task_from_user_message(message)
            await event_queue.enqueue_event(task)
        updater = TaskUpdater(event_queue, task.id, task.context_id)

        def saying(text: str) -> Message:
            return updater.new_agent_message([new_text_part(text)])

        if skill == "add":
            total = sum(term.number_value for term in part.data.list_value.values)
            await updater.add_artifact([ParseDict({"data": total}, Part())])
        elif skill == "shout":
            await updater.add_artifact([Part(raw=part.raw.upper())])
        elif skill == "count" and part.text.isdigit():
            await updater.start_work(saying("counting"))
            for number in range(1, int(part.text) + 1):
                await asyncio.sleep(0.02)
                await updater.add_artifact([new_text_part(f"{number} ")], "a", append=number > 1)
        elif skill == "count":
            return await updater.requires_input(saying("How far?"))
        else:
            return await updater.failed(saying("It broke"))
        await updater.complete()

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        assert context.task_id and context.context_id
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


def make(base: str, traits: set[str]) -> ASGIApp:
    binding = "HTTP+JSON" if "rest" in traits else "JSONRPC"
    fields = desk.card(traits) | {
        "supportedInterfaces": [
            {"url": f"{base}/api", "protocolBinding": binding, "protocolVersion": "1.0"}
        ],
        "capabilities": {"streaming": "streaming" in traits},
        "skills": [
            desk.skill("add", inputModes=["application/json"]),
            *map(desk.skill, ["echo", "shout", "count", "fail"]),
        ],
        "securitySchemes": {"staff": {"httpAuthSecurityScheme": {"scheme": "Bearer"}}},
    }
    card = ParseDict(fields, AgentCard())
    handler = DefaultRequestHandler(Clerk(), InMemoryTaskStore(), card)
    if "rest" in traits:
        routes = create_rest_routes(handler, path_prefix="/api")
    else:
        routes = [*create_jsonrpc_routes(handler, "/api")]
    return Starlette(routes=[*create_agent_card_routes(card), *routes])


if __name__ == "__main__":
    logging.disable()
    desk.serve(make, sys.argv[1:])
