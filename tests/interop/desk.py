"""What the agents under probe share: their skills, their guard and how they listen."""

import socket
from collections.abc import Callable
from typing import Any

import uvicorn
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

TOKEN = "Bearer open-sesame-4711"


def skill(name: str, *examples: str, **more: Any) -> dict[str, Any]:
    about = {"name": name, "description": "A skill.", "tags": ["test"]}
    return {"id": name, "examples": list(examples), **about, **more}


def card(traits: set[str]) -> dict[str, Any]:
    """The fields that 1.0 and 0.3 spell alike."""
    skills = [
        skill("echo", "Hello"),
        skill("add", '{"a": 1, "b": 2}', inputModes=["application/json"]),
        skill("ask", "Book a room"),
    ]
    if "failing" in traits:
        skills.append(skill("fail", "Divide by zero"))
    return {
        "name": "Desk",
        "description": "Answers.",
        "version": "1.0.0",
        "capabilities": {"streaming": "able" in traits, "pushNotifications": "able" in traits},
        "defaultInputModes": ["text/plain"],
        "defaultOutputModes": ["text/plain"],
        "skills": skills,
    }


def extended(public: dict[str, Any]) -> dict[str, Any]:
    return public | {"skills": [*public["skills"], skill("audit")]}


def guarded(app: ASGIApp) -> ASGIApp:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        is_known = (b"authorization", TOKEN.encode()) in scope["headers"]
        is_open = is_known or scope["path"].startswith("/.well-known/")
        refusal = Response(status_code=401, headers={"WWW-Authenticate": "Bearer"})
        await (app if is_open else refusal)(scope, receive, send)

    return guard


def serve(make: Callable[[str, set[str]], ASGIApp], agents: list[str]) -> None:
    """Serves each agent, a list of traits such as `able+guarded`, under a path of that name."""
    listener = socket.create_server(("127.0.0.1", 0))
    origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
    apps = {}
    for name in agents:
        traits = set(name.split("+"))
        app = make(f"{origin}/{name}", traits)
        apps[name] = guarded(app) if "guarded" in traits else app

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        _, name, rest = scope["path"].split("/", 2)
        await apps[name]({**scope, "path": "/" + rest}, receive, send)

    print(origin, flush=True)
    uvicorn.Server(uvicorn.Config(route, lifespan="off", log_level="critical")).run([listener])
