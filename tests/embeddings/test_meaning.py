"""`card findable --embeddings` on a real model. Run it with the script beside this file."""

import json
import os
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

from serve import MODEL, server

# A skill's description, and a query that has none of its words.
SKILLS = {
    "reverse": ("Refunds a payment.", "I want my money back"),
    "track": ("Says where a parcel is.", "has my package been delivered"),
    "forecast": ("Gives tomorrow's weather.", "will it rain"),
    "cook": ("Suggests a recipe.", "what can I make for dinner"),
}


class RealModel(unittest.TestCase):
    def first(self, folder: Path, *flags: str) -> int:
        command = [os.environ["TOOL"], "card", "findable", "card.json", "--queries", "q.csv"]
        command += ["--fail-under", "0", "--format", "json", *flags]
        environment = os.environ | {"CARGO_TARGET_DIR": str(folder / "target")}
        return int(
            json.loads(subprocess.check_output(command, cwd=folder, env=environment))["first"]
        )

    def test_meaning_finds_what_words_do_not(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        skills = [{"id": key, "description": text} for key, (text, _) in SKILLS.items()]
        (folder / "card.json").write_text(json.dumps({"name": "Desk", "skills": skills}))
        rows = [f"{query},{key}\n" for key, (_, query) in SKILLS.items()]
        (folder / "q.csv").write_text("".join(["query,skill\n", *rows]))
        endpoint = self.enterContext(server())
        threading.Thread(target=endpoint.serve_forever).start()
        self.addCleanup(endpoint.shutdown)

        self.assertEqual(self.first(folder), 0)
        url = f"http://127.0.0.1:{endpoint.server_port}/v1"
        self.assertEqual(self.first(folder, "--embeddings", url, "--model", MODEL), len(SKILLS))
