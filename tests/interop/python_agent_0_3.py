"""Agents on the official Python SDK of 0.3, with the arguments of python_agent.py."""

import logging
import sys

from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.apps import A2AStarletteApplication
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.tasks import InMemoryPushNotificationConfigStore, InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCard, DataPart
from a2a.utils import new_agent_text_message, new_task
from starlette.types import ASGIApp

import desk


class Executor(AgentExecutor):
    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        message = context.message
        assert message and message.metadata
        skill = message.metadata["skillId"]
        if skill == "echo":
            return await event_queue.enqueue_event(new_agent_text_message(context.get_user_input()))
        task = new_task(message)
        await event_queue.enqueue_event(task)
        updater = TaskUpdater(event_queue, task.id, task.context_id)
        if skill == "ask":
            await updater.requires_input(new_agent_text_message("When?"), final=True)
        elif skill == "add" and isinstance(message.parts[0].root, DataPart):
            await updater.complete()
        else:
            await updater.failed(new_agent_text_message("It broke"))

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        raise NotImplementedError


def make(base: str, traits: set[str]) -> ASGIApp:
    public = desk.card(traits)
    public |= {"url": base + "/rpc", "supportsAuthenticatedExtendedCard": "able" in traits}
    if "secured" in traits:
        public["securitySchemes"] = {"staff": {"type": "http", "scheme": "Bearer"}}
        public["security"] = [{"staff": []}]
    is_equipped = "equipped" in traits
    handler = DefaultRequestHandler(
        Executor(),
        InMemoryTaskStore(),
        push_config_store=InMemoryPushNotificationConfigStore() if is_equipped else None,
    )
    extended = AgentCard.model_validate(desk.extended(public)) if is_equipped else None
    agent = A2AStarletteApplication(AgentCard.model_validate(public), handler, extended)
    app: ASGIApp = agent.build(rpc_url="/rpc")
    return app


if __name__ == "__main__":
    logging.disable()
    desk.serve(make, sys.argv[1:])
