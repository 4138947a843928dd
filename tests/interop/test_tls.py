"""The tool against OpenSSL, with a certificate from a private authority."""

import json
import os
import ssl
import tempfile
import threading
import unittest
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from unittest.mock import patch

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from programs import ROOT, card

TIDES = (ROOT / "xtask/tests/fixtures/tides.json").read_text()
KEY = ("--header", "X-Key: hunter2")


def certificate(name, key, signer, extension):
    def named(text):
        return x509.Name.from_rfc4514_string(f"CN={text}")

    now, day = datetime.now(UTC), timedelta(days=1)
    builder = x509.CertificateBuilder(
        named("Authority"), named(name), key.public_key(), 1, now - day, now + day
    )
    signed = builder.add_extension(extension, critical=False).sign(signer, hashes.SHA256())
    return signed.public_bytes(Encoding.PEM)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        if self.server.moved_to:
            self.send_response(302)
            self.send_header("Location", self.server.moved_to + self.path)
            self.end_headers()
            return
        self.send_response(200 if self.headers["X-Key"] == "hunter2" else 401)
        self.send_header("Content-Length", str(len(self.server.card)))
        self.end_headers()
        self.wfile.write(self.server.card.encode())

    def do_CONNECT(self):
        """As a proxy, it plays the host that it is asked for."""
        self.server.tunnel_headers = str(self.headers)
        self.send_response(200)
        self.end_headers()
        with self.server.context.wrap_socket(self.connection, server_side=True) as tunnel:
            Handler(tunnel, self.client_address, self.server)

    def log_message(self, *_):
        pass


class PrivateAuthority(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        signer, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
        self.authority = self.folder / "roots/authority.pem"
        self.authority.parent.mkdir()
        is_authority = x509.BasicConstraints(ca=True, path_length=None)
        self.authority.write_bytes(certificate("Authority", signer, signer, is_authority))
        hosts = x509.SubjectAlternativeName(map(x509.DNSName, ["localhost", "agent.test"]))
        private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        (self.folder / "server.pem").write_bytes(private + certificate("Agent", key, signer, hosts))

    def serve(self, text=TIDES, *, is_proxy=False, wants_certificate=False):
        server = self.enterContext(HTTPServer(("127.0.0.1", 0), Handler))
        server.card, server.context = text, ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        server.requests, server.moved_to = 0, None
        server.context.load_cert_chain(self.folder / "server.pem")
        if wants_certificate:
            server.context.verify_mode = ssl.CERT_REQUIRED
        if not is_proxy:
            server.socket = server.context.wrap_socket(server.socket, server_side=True)
        server.url = f"{'http' if is_proxy else 'https'}://localhost:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        self.addCleanup(server.shutdown)
        return server

    def assert_run(self, status, words, *arguments, **variables):
        own = {name: str(value) for name, value in variables.items()}
        rest = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
        with patch.dict(os.environ, rest | own, clear=True):
            run = card(*arguments, *KEY)
        self.assertEqual(run.returncode, status, run.stdout + run.stderr)
        self.assertIn(words, run.stdout + run.stderr)

    def test_it_is_trusted_only_when_named(self):
        url = self.serve().url
        self.assert_run(2, "PEM file in SSL_CERT_FILE", "validate", url)
        self.assert_run(0, "0 errors", "validate", url, SSL_CERT_FILE=self.authority)
        self.assert_run(0, "0 errors", "validate", url, SSL_CERT_DIR=self.authority.parent)
        self.assert_run(2, "no PEM certificate", "validate", url, SSL_CERT_FILE=self.folder / "no")
        other_name = url.replace("localhost", "127.0.0.1")
        self.assert_run(2, "not valid for", "validate", other_name, SSL_CERT_FILE=self.authority)

    def test_a_redirect_to_plain_http_is_not_followed(self):
        secure, plain = self.serve(), self.serve(is_proxy=True)
        secure.moved_to = plain.url
        for command in [["validate"], ["probe", "--allow-origin", plain.url]]:
            refusal = "redirects from HTTPS to plain HTTP"
            self.assert_run(2, refusal, *command, secure.url, SSL_CERT_FILE=self.authority)
        self.assertEqual(plain.requests, 0)

    def test_a_proxy_does_not_see_the_headers(self):
        proxy = self.serve(is_proxy=True)
        settings = {"SSL_CERT_FILE": self.authority, "HTTPS_PROXY": proxy.url}
        self.assert_run(0, "0 errors", "validate", "https://agent.test", **settings)
        self.assertNotIn("hunter2", proxy.tunnel_headers)

    def test_an_interface_that_wants_a_certificate_is_not_checked(self):
        mutual = self.serve(wants_certificate=True).url
        declared = json.loads(TIDES.replace("https://tides.example.org", mutual))
        declared["securitySchemes"]["fleet"] = {"mtlsSecurityScheme": {}}
        declared["securityRequirements"] = [{"schemes": {"fleet": {}}}]
        probe = ("probe", self.serve(json.dumps(declared)).url, "--allow-origin", mutual)
        self.assert_run(0, "may want a client certificate", *probe, SSL_CERT_FILE=self.authority)
