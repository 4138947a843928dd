"""The official Python SDK 0.3 as a command: URL QUESTION.

It asks, answers a question back, streams and cancels, and prints what it heard.
"""

import asyncio
import sys

import httpx
from a2a.client import A2ACardResolver, Client, ClientConfig, ClientFactory
from a2a.client.helpers import create_text_message_object
from a2a.types import Message, Task, TaskArtifactUpdateEvent, TaskIdParams
from a2a.utils import get_text_parts


def message(text: str, task_id: str | None = None) -> Message:
    return create_text_message_object(content=text).model_copy(update={"task_id": task_id})


async def task_for(client: Client, text: str) -> Task:
    [reply] = [reply async for reply in client.send_message(message(text))]
    assert isinstance(reply, tuple)
    return reply[0]


async def converse(url: str, question: str) -> str:
    async with httpx.AsyncClient() as http:
        card = await A2ACardResolver(http, url).get_agent_card()
        plain, streaming = [
            ClientFactory(ClientConfig(httpx_client=http, streaming=on)).create(card)
            for on in (False, True)
        ]
        answered, asking = [await task_for(plain, text) for text in (question, "count")]
        assert answered.artifacts and asking.status.message
        heard = get_text_parts(answered.artifacts[0].parts + asking.status.message.parts)
        async for reply in streaming.send_message(message("2", asking.id)):
            if isinstance(reply, tuple) and isinstance(reply[1], TaskArtifactUpdateEvent):
                heard += get_text_parts(reply[1].artifact.parts)
        async for reply in streaming.send_message(message("count to 3999")):
            assert isinstance(reply, tuple)
            task, update = reply
            if update is None:
                await plain.cancel_task(TaskIdParams(id=task.id))
            elif not isinstance(update, TaskArtifactUpdateEvent):
                heard.append(update.status.state.value)
    return "|".join(heard)


if __name__ == "__main__":
    print(asyncio.run(converse(*sys.argv[1:])))
