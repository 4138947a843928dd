"""Once imported, keeps Python's sockets to loopback."""

import sys
from typing import Any

# Telemetry swallows its errors, so the tests also look here.
refused: list[str] = []


def guard(event: str, arguments: tuple[Any, ...]) -> None:
    if event in ("socket.connect", "socket.sendto"):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if host not in ("127.0.0.1", b"127.0.0.1"):
        refused.append(f"{event} {host}")
        raise PermissionError(f"{host} is not loopback")


sys.addaudithook(guard)
