"""The probe passes honest agents on the official server SDKs, and catches their easy lies."""

import json
import subprocess
import sys
import unittest

from desk import TOKEN
from programs import HERE, ROOT, card

# An agent is named by its traits:
#   able        the card claims streaming, push and an extended card
#   equipped    the server has a push store and an extended card
#   secured     the card requires a token
#   guarded     the server requires it
#   compatible  a 1.0 server answers 0.3 too
#   failing     a skill fails its example
FULL = "able+equipped+secured+guarded"
AGENTS = [
    "plain",
    "compatible",
    FULL,
    f"{FULL}+compatible",
    "able",
    "able+equipped",
    "secured",
    "guarded",
    "failing",
]
HEADER = ("--header", f"Authorization: {TOKEN}")
# What the SDKs do to a card by themselves.
ABOUT_THE_CARD = {"card-headers", "legacy-field", "shared-url", "unknown-field", "wrong-type"}


class OnAnySdk:
    interfaces = 2

    @classmethod
    def setUpClass(cls):
        agents = subprocess.Popen([*cls.command, *AGENTS], stdout=subprocess.PIPE, text=True)
        cls.enterClassContext(agents)
        cls.addClassCleanup(agents.kill)
        cls.origin = agents.stdout.readline().strip()

    def probe(self, agent, *flags, status=0):
        """The rows, less the warnings about the card itself."""
        probe = card("probe", f"{self.origin}/{agent}", "--format", "json", *flags)
        self.assertEqual(probe.returncode, status, probe.stdout + probe.stderr)
        rows = json.loads(probe.stdout)
        return [r for r in rows if r["level"] == "error" or r["rule"] not in ABOUT_THE_CARD]

    def assert_passes(self, agent, *flags, counts):
        rows = self.probe(agent, "--examples", *flags)
        self.assertEqual([row for row in rows if row["level"] != "ok"], [])
        found = {words: sum(words in row["message"] for row in rows) for words in counts}
        self.assertEqual(found, counts)

    def assert_caught(self, agent, rule, count, *flags):
        rows = self.probe(agent, *flags, status=1)
        self.assertEqual([row["rule"] for row in rows if row["rule"]], [rule] * count)

    def test_a_plain_agent_passes(self):
        counts = {"is live": self.interfaces, "is answered": 1, "completes": 1, "question": 1}
        self.assert_passes("plain", counts=counts)

    def test_an_agent_with_everything_passes(self):
        claims = ["refuses a call", "`streaming`", "`pushNotifications`", "gives the extended"]
        self.assert_passes(FULL, *HEADER, counts=dict.fromkeys(claims, self.interfaces))

    def test_without_credentials_it_is_not_checked(self):
        levels = {row["level"] for row in self.probe(FULL, "--examples")}
        self.assertEqual(levels, {"ok", "skipped"})

    def test_a_requirement_that_nothing_checks(self):
        self.assert_caught("secured", "unenforced-security", self.interfaces)

    def test_a_guard_that_the_card_hides(self):
        self.assert_caught("guarded", "undeclared-security", self.interfaces)

    def test_a_claim_with_nothing_behind_it(self):
        self.assert_caught("able", "missing-capability", self.missing)

    def test_an_example_that_fails(self):
        self.probe("failing")
        self.assert_caught("failing", "failed-example", 1, "--examples")


class On1_0(OnAnySdk):
    def test_its_0_3_interface_passes(self):
        counts = {"is live": 3, "the example": 6}
        self.assert_passes("compatible", counts=counts)
        self.assert_passes(f"{FULL}+compatible", *HEADER, counts=counts | {"`streaming`": 3})


class Python(On1_0, unittest.TestCase):
    command = (sys.executable, "-B", HERE / "python_agent.py")
    # Push and the extended card, on both bindings.
    missing = 4

    def test_an_unguarded_extended_card(self):
        self.assert_caught("able+equipped", "open-extended-card", 2)

    def test_its_merged_card_is_a_warning_but_not_for_google(self):
        url = f"{self.origin}/{FULL}+compatible"
        for flags, level in [((), "warning"), (("--registry", "google"), "error")]:
            rows = json.loads(card("validate", url, "--format", "json", *flags).stdout)
            self.assertEqual({r["level"] for r in rows if r["rule"] == "legacy-field"}, {level})


class JavaScript(On1_0, unittest.TestCase):
    command = ("node", HERE / "js_agent.mjs")
    # The extended card: the SDK makes a push store by itself.
    missing = 2

    def test_strangers_get_the_public_card_again(self):
        rows = self.probe("able+equipped")
        self.assertEqual(sum("withholds" in row["message"] for row in rows), 2)

    def test_its_own_form_of_a_scheme_is_pointed_out(self):
        self.assertIn("AgentCard.toJSON", card("probe", f"{self.origin}/{FULL}").stdout)


class Python0_3(OnAnySdk, unittest.TestCase):
    command = (ROOT / "target/venv-0.3/bin/python", "-B", HERE / "python_agent_0_3.py")
    interfaces = 1
    # Push: without an extended card, the SDK gives the public one.
    missing = 1

    def test_an_unguarded_extended_card(self):
        self.assert_caught("able+equipped", "open-extended-card", 1)
