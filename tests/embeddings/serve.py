"""Serves all-MiniLM-L6-v2 on loopback, with OpenAI's API for embeddings: python serve.py [PORT]"""

import json
import sys
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
from huggingface_hub import hf_hub_download
from onnxruntime import InferenceSession  # type: ignore[import-untyped]
from tokenizers import CompiledTokenizer, Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
MOST_TOKENS = 256


@cache
def model() -> tuple[CompiledTokenizer, InferenceSession]:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json")).compile()
    return tokenizer, InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))


def embed(text: str) -> list[float]:
    """The mean of the tokens' vectors, as the model was trained."""
    tokenizer, session = model()
    encoding = tokenizer.encode(text)
    ids = np.array([encoding.ids[: sum(encoding.attention_mask)][:MOST_TOKENS]], dtype=np.int64)
    inputs = {
        "input_ids": ids,
        "attention_mask": np.ones_like(ids),
        "token_type_ids": np.zeros_like(ids),
    }
    return [float(number) for number in session.run(None, inputs)[0][0].mean(axis=0)]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path != "/v1/embeddings" or request["model"] != MODEL:
            self.send_error(404)
            return
        data = [{"index": at, "embedding": embed(text)} for at, text in enumerate(request["input"])]
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"data": data}).encode())

    def log_message(self, *_: object) -> None:
        pass


def server(port: int = 0) -> HTTPServer:
    model()
    return HTTPServer(("127.0.0.1", port), Handler)


if __name__ == "__main__":
    listening = server(*map(int, sys.argv[1:]))
    print(f"--embeddings http://127.0.0.1:{listening.server_port}/v1 --model {MODEL}", flush=True)
    listening.serve_forever()
