"""The official Python SDK's side of each check."""

from a2a.client import ClientConfig, create_client
from a2a.helpers import new_text_message
from a2a.types import AgentCard, CancelTaskRequest, Role, SendMessageRequest, TaskState
from a2a.utils import signing
from google.protobuf.json_format import MessageToJson, Parse
from jwt import PyJWKSet


async def converse(url: str, binding: str, question: str) -> str:
    """Asks, answers a question back, streams and cancels. Gives what it heard."""
    plain, streaming = [
        await create_client(url, ClientConfig(supported_protocol_bindings=[binding], streaming=on))
        for on in (False, True)
    ]
    async with plain, streaming:
        [answered] = [reply.task async for reply in plain.send_message(request(question))]
        [asking] = [reply.task async for reply in plain.send_message(request("count"))]
        heard = [binding, answered.artifacts[0].parts[0].text, asking.status.message.parts[0].text]
        async for event in streaming.send_message(request("2", asking.id)):
            heard += [part.text for part in event.artifact_update.artifact.parts]
        async for event in streaming.send_message(request("count to 3999")):
            if event.HasField("task"):
                await plain.cancel_task(CancelTaskRequest(id=event.task.id))
            elif event.HasField("status_update"):
                state = TaskState.Name(event.status_update.status.state)
                heard.append(state.removeprefix("TASK_STATE_").lower())
    return "|".join(heard) + "\n"


def request(text: str, task_id: str | None = None) -> SendMessageRequest:
    return SendMessageRequest(message=new_text_message(text, role=Role.ROLE_USER, task_id=task_id))


def sign(card: str, algorithm: str, pem: str) -> str:
    header = signing.ProtectedHeader(alg=algorithm, kid="theirs", typ="JOSE", jku=None)
    signer = signing.create_agent_card_signer(pem, header)
    return MessageToJson(signer(Parse(card, AgentCard())))


def verifies(card: str, jwks: str) -> bool:
    keys = PyJWKSet.from_json(jwks)
    verify = signing.create_signature_verifier(lambda kid, _: keys[kid or ""], ["ES256", "EdDSA"])
    try:
        verify(Parse(card, AgentCard()))
    except signing.InvalidSignaturesError:
        return False
    return True
