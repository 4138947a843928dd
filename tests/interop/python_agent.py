"""Agents on the official Python SDK: `python_agent.py TRAITS...`. test_probe.py lists the traits."""

import logging
import sys

from a2a.helpers import new_task_from_user_message, new_text_message, new_text_part
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import InMemoryPushNotificationConfigStore, InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCard
from google.protobuf.json_format import ParseDict
from starlette.applications import Starlette
from starlette.types import ASGIApp

import desk


class Executor(AgentExecutor):
    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        message = context.message
        assert message
        skill = message.metadata["skillId"]
        if skill == "echo":
            return await event_queue.enqueue_event(new_text_message(context.get_user_input()))
        task = new_task_from_user_message(message)
        await event_queue.enqueue_event(task)
        updater = TaskUpdater(event_queue, task.id, task.context_id)
        if skill == "ask":
            await updater.requires_input(updater.new_agent_message([new_text_part("When?")]))
        elif skill == "add" and message.parts[0].HasField("data"):
            await updater.complete()
        else:
            await updater.failed(updater.new_agent_message([new_text_part("It broke")]))

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        raise NotImplementedError


def make(base: str, traits: set[str]) -> ASGIApp:
    interfaces = [("/rpc", "JSONRPC", "1.0"), ("/rest", "HTTP+JSON", "1.0")]
    if "compatible" in traits:
        interfaces.append(("/rpc", "JSONRPC", "0.3"))
    public = desk.card(traits)
    public["capabilities"]["extendedAgentCard"] = "able" in traits
    public["supportedInterfaces"] = [
        {"url": base + path, "protocolBinding": binding, "protocolVersion": version}
        for path, binding, version in interfaces
    ]
    if "secured" in traits:
        public["securitySchemes"] = {"staff": {"httpAuthSecurityScheme": {"scheme": "Bearer"}}}
        public["securityRequirements"] = [{"schemes": {"staff": {}}}]
    card = ParseDict(public, AgentCard())
    is_equipped = "equipped" in traits
    handler = DefaultRequestHandler(
        Executor(),
        InMemoryTaskStore(),
        card,
        push_config_store=InMemoryPushNotificationConfigStore() if is_equipped else None,
        extended_agent_card=ParseDict(desk.extended(public), AgentCard()) if is_equipped else None,
    )
    return Starlette(
        routes=[
            *create_agent_card_routes(card),
            *create_jsonrpc_routes(handler, "/rpc", enable_v0_3_compat="compatible" in traits),
            *create_rest_routes(handler, path_prefix="/rest"),
        ]
    )


if __name__ == "__main__":
    logging.disable()
    desk.serve(make, sys.argv[1:])
