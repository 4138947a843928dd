"""The official Python SDK's side of each check."""

from a2a.client import ClientConfig, create_client
from a2a.helpers import get_stream_response_text, new_text_message
from a2a.types import AgentCard, Role, SendMessageRequest
from a2a.utils import signing
from google.protobuf.json_format import MessageToJson, Parse
from jwt import PyJWKSet


async def ask(url: str, binding: str, question: str) -> str:
    config = ClientConfig(supported_protocol_bindings=[binding], streaming=False)
    request = SendMessageRequest(message=new_text_message(question, role=Role.ROLE_USER))
    async with await create_client(url, config) as client:
        return "".join([get_stream_response_text(r) async for r in client.send_message(request)])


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
