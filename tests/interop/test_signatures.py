"""Signatures cross between the SDKs and us, and none survives an edit."""

import json
import tempfile
import unittest
from itertools import product
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
)

import python_sdk
from programs import ROOT, card, js_sdk

# The two signed forms of the first card agree, and those of the second differ.
CARDS = {
    name: (ROOT / name).read_text().replace("Tide Tables", "潮 «Tables» 🌊")
    for name in ("xtask/tests/fixtures/tides.json", "tests/fixtures/loans.json")
}
KEYS = {
    "ES256": ec.generate_private_key(ec.SECP256R1()),
    "EdDSA": ed25519.Ed25519PrivateKey.generate(),
    "RS256": rsa.generate_private_key(65537, 2048),
}


def edited(signed):
    changed = json.loads(signed)
    changed["supportedInterfaces"][0]["url"] = "https://elsewhere.example"
    return json.dumps(changed)


def closed(text):
    """The card without the empty requirements of its skills."""
    changed = json.loads(text)
    for skill in changed["skills"]:
        if "securityRequirements" in skill:
            skill["securityRequirements"] = [one for one in skill["securityRequirements"] if one]
    return json.dumps(changed)


class Signatures(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def we_verify(self, signed, keys):
        result = card("verify", "--jwks", keys, "-", stdin=signed)
        self.assertIn(result.returncode, (0, 1), result.stderr)
        return result.returncode == 0

    def verdicts(self, signed, jwks):
        return [
            self.we_verify(signed, jwks),
            python_sdk.verifies(signed, jwks.read_text()),
            js_sdk("verify", jwks, stdin=signed) == "valid\n",
        ]

    def pem_files(self, algorithm):
        key, private, public = KEYS[algorithm], self.folder / "key.pem", self.folder / "public.pem"
        private.write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
        info = PublicFormat.SubjectPublicKeyInfo
        public.write_bytes(key.public_key().public_bytes(Encoding.PEM, info))
        return private, public

    def test_both_sdks_verify_ours(self):
        for algorithm in ("ES256", "EdDSA"):
            key, jwks = self.folder / algorithm, self.folder / f"{algorithm}.jwks"
            card("keygen", "--alg", algorithm, "--kid", "ours", "--out", key, "--jwks", jwks)
            for name, text in CARDS.items():
                with self.subTest(algorithm=algorithm, card=name):
                    signed = card("sign", "--key", key, "-", stdin=text).stdout
                    self.assertEqual(self.verdicts(signed, jwks), [True] * 3)
                    self.assertEqual(self.verdicts(edited(signed), jwks), [False] * 3)

    def test_only_we_notice_an_added_empty_requirement(self):
        key, jwks = self.folder / "key", self.folder / "jwks"
        card("keygen", "--kid", "ours", "--out", key, "--jwks", jwks)
        for text in CARDS.values():
            opened = json.loads(card("sign", "--key", key, "-", stdin=text).stdout)
            opened.setdefault("securityRequirements", []).append({})
            self.assertEqual(self.verdicts(json.dumps(opened), jwks), [False, True, True])

    def test_their_signature_does_not_vouch_for_an_empty_requirement(self):
        private, public = self.pem_files("ES256")
        signed = python_sdk.sign(CARDS["tests/fixtures/loans.json"], "ES256", private.read_text())
        self.assertFalse(self.we_verify(signed, public))

    def test_we_verify_theirs(self):
        for algorithm, (name, card_text) in product(KEYS, CARDS.items()):
            text = closed(card_text)
            private, public = self.pem_files(algorithm)
            for sdk, signed in {
                "python": python_sdk.sign(text, algorithm, private.read_text()),
                "js": js_sdk("sign", algorithm, private, stdin=text),
            }.items():
                with self.subTest(sdk=sdk, algorithm=algorithm, card=name):
                    self.assertTrue(self.we_verify(signed, public))
                    self.assertFalse(self.we_verify(edited(signed), public))

    def test_we_sign_with_their_pem_keys(self):
        for algorithm, text in product(("ES256", "EdDSA"), CARDS.values()):
            private, public = self.pem_files(algorithm)
            signed = card("sign", "--key", private, "-", stdin=text).stdout
            self.assertTrue(self.we_verify(signed, public))
