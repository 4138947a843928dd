"""Each official client finds the example agent by its card and gets an answer."""

import asyncio
import os
import subprocess
import threading
import unittest
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx

import python_sdk
from programs import ROOT, built, card, js_sdk

CARD_PATH = "/.well-known/agent-card.json"
KEY = ROOT / "xtask/tests/fixtures/stored/test-only.jwk"
JWKS = KEY.with_name("test-only.jwks.json")
ANSWERS = "JSONRPC MCMXCIV\nHTTP+JSON MCMXCIV\n"


class ExampleAgent(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        settings = {"PORT": "0", "STAFF_TOKEN": "sesame", "CARD_KEY": KEY.read_text()}
        agent = subprocess.Popen(
            [built("roman-numerals")], env=os.environ | settings, stdout=subprocess.PIPE, text=True
        )
        cls.enterClassContext(agent)
        cls.addClassCleanup(agent.terminate)
        cls.url = agent.stdout.readline().split()[-1]
        cls.card = httpx.get(cls.url + CARD_PATH).text

    def test_python_client(self):
        for binding in ("JSONRPC", "HTTP+JSON"):
            self.assertEqual(asyncio.run(python_sdk.ask(self.url, binding, "1994")), "MCMXCIV")

    def test_js_client(self):
        self.assertEqual(js_sdk("ask", self.url, "1994"), ANSWERS)

    def test_rust_client(self):
        answers = subprocess.check_output([built("ask"), self.url, "1994"], text=True)
        self.assertEqual(answers, ANSWERS)

    def test_the_card_is_signed_after_it_is_moved(self):
        self.assertIn(self.url, self.card)
        self.assertEqual(card("verify", "--jwks", JWKS, self.url).returncode, 0)
        self.assertTrue(python_sdk.verifies(self.card, JWKS.read_text()))
        self.assertEqual(js_sdk("verify", JWKS, stdin=self.card), "valid\n")

    def test_only_staff_get_the_extended_card(self):
        def shows_skill(token):
            headers = {"A2A-Version": "1.0", "Authorization": f"Bearer {token}"}
            reply = httpx.get(self.url + "/rest/extendedAgentCard", headers=headers)
            return "add-numerals" in reply.text

        self.assertEqual([shows_skill("sesame"), shows_skill("guess")], [True, False])
        self.assertNotIn("add-numerals", self.card)

    def test_probe_passes(self):
        probe = card("probe", self.url)
        self.assertEqual(probe.returncode, 0, probe.stdout)
        self.assertEqual([line.split()[0] for line in probe.stdout.splitlines()], ["ok"] * 7)

    def test_probe_fails_on_a_dead_interface(self):
        stale = self.card.replace("/rpc", "/old-rpc").encode()

        class StaleCard(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response(200)
                self.end_headers()
                self.wfile.write(stale)

            def log_message(self, *_):
                pass

        server = self.enterContext(HTTPServer(("127.0.0.1", 0), StaleCard))
        threading.Thread(target=server.serve_forever).start()
        self.addCleanup(server.shutdown)
        probe = card("probe", f"http://127.0.0.1:{server.server_port}", "--allow-origin", self.url)
        self.assertEqual(probe.returncode, 1)
        self.assertIn("/old-rpc` answered HTTP 404", probe.stdout)
        self.assertIn("/rest` is live", probe.stdout)
