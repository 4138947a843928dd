"""Speaks the Language Server Protocol to rust-analyzer, about one file of one crate."""

import json
import subprocess
import threading
from pathlib import Path
from typing import Any

CURSOR = "$0"
# A server that hangs is ended, which fails the read that waits for it.
PATIENCE_SECONDS = 900
CONTENT_MODIFIED = -32801
SERVER_CANCELLED = -32802


class Analyzer:
    def __init__(self, crate: Path) -> None:
        self._process = subprocess.Popen(
            ["rust-analyzer"], cwd=crate, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        self._watchdog = threading.Timer(PATIENCE_SECONDS, self._process.kill)
        self._watchdog.daemon = True
        self._watchdog.start()
        self._document = {"uri": (crate / "src" / "lib.rs").as_uri()}
        self._count = 0

        capabilities = {
            "experimental": {"serverStatusNotification": True},
            "textDocument": {"completion": {"completionItem": {"snippetSupport": True}}},
        }
        options = {"checkOnSave": False, "cachePriming": {"enable": False}}
        self._request(
            "initialize",
            rootUri=crate.as_uri(),
            capabilities=capabilities,
            initializationOptions=options,
        )
        self._send(method="initialized", params={})
        while True:
            message = self._receive()
            if message.get("method") == "experimental/serverStatus":
                status = message["params"]
                if status["quiescent"]:
                    break
        if status["health"] != "ok":
            raise RuntimeError(f"rust-analyzer could not load the crate: {status}")
        document = self._document | {"languageId": "rust", "version": 0, "text": ""}
        self._send(method="textDocument/didOpen", params={"textDocument": document})

    def close(self) -> None:
        self._watchdog.cancel()
        self._request("shutdown")
        self._send(method="exit")
        self._process.communicate()

    def completions(self, source: str) -> dict[str, str]:
        """The name of each offer at the cursor, and the text that it inserts."""
        answer = self._ask("completion", source) or {"items": []}
        return {item["filterText"]: item["textEdit"]["newText"] for item in answer["items"]}

    def hover(self, source: str) -> str:
        answer = self._ask("hover", source)
        return str(answer["contents"]["value"]) if answer else ""

    def diagnostics(self, source: str) -> list[str]:
        self._edit(source)
        answer = self._request("textDocument/diagnostic", textDocument=self._document)
        return [item["message"] for item in answer["items"]]

    def _ask(self, question: str, source: str) -> Any:
        before, after = source.split(CURSOR)
        self._edit(before + after)
        lines = before.split("\n")
        position = {"line": len(lines) - 1, "character": len(lines[-1])}
        return self._request(
            f"textDocument/{question}", textDocument=self._document, position=position
        )

    def _edit(self, source: str) -> None:
        self._count += 1
        document = self._document | {"version": self._count}
        params = {"textDocument": document, "contentChanges": [{"text": source}]}
        self._send(method="textDocument/didChange", params=params)

    def _request(self, method: str, **params: object) -> Any:
        while True:
            self._count += 1
            self._send(id=self._count, method=method, params=params or None)
            message = self._receive()
            while "method" in message or message["id"] != self._count:
                message = self._receive()
            if "error" not in message:
                return message.get("result")
            if message["error"]["code"] not in (CONTENT_MODIFIED, SERVER_CANCELLED):
                raise RuntimeError(f"{method} failed: {message['error']}")

    def _send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._input.flush()

    def _receive(self) -> Any:
        length = 0
        while header := self._output.readline().strip():
            name, _, value = header.partition(b":")
            if name.lower() == b"content-length":
                length = int(value)
        if not length:
            raise RuntimeError("rust-analyzer has stopped")
        return json.loads(self._output.read(length))
