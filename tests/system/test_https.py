"""`berth fetch` from a mirror on 127.0.0.1 whose certificate only this test knows."""
import functools
import http.server
import ssl
import threading

from harness import Scratch

VARIABLES = ["CURL_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR"]
CONTENT = "job_id,gpu_num\na,1\n"


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


class Https(Scratch):
    def setUp(self):
        super().setUp()
        for name in ("server", "stranger"):
            self.call("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", 2, "-subj", f"/CN={name}",
                      "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", f"{name}.key", "-out", f"{name}.pem")
        self.write("mirror/acme-kalos/trace_kalos.csv", CONTENT)
        handler = functools.partial(QuietHandler, directory=self.folder / "mirror")
        server = http.server.HTTPServer(("127.0.0.1", 0), handler)
        self.addCleanup(server.server_close)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.folder / "server.pem", self.folder / "server.key")
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever).start()
        self.addCleanup(server.shutdown)
        self.mirror = f"https://127.0.0.1:{server.server_port}"

    def fetch(self, status=0, **variables):
        self.environment.update(dict.fromkeys(VARIABLES, ""), no_proxy="127.0.0.1")
        self.environment.update(variables)
        done = self.berth("fetch", "acme-kalos", "--mirror", self.mirror, "--out", "got", status=status)
        file = self.folder / "got/trace_kalos.csv"
        self.assertEqual(file.read_text() if file.exists() else None, None if status else CONTENT)
        file.unlink(missing_ok=True)
        return done.stderr

    def test_an_unknown_certificate_is_refused_with_advice(self):
        self.assertIn("$SSL_CERT_FILE", self.fetch(status=1))
        self.fetch(status=1, SSL_CERT_FILE="stranger.pem")
        self.assertIn("missing.pem", self.fetch(status=1, CURL_CA_BUNDLE="missing.pem"))

    def test_each_variable_names_certificates_to_trust(self):
        self.fetch(SSL_CERT_FILE="server.pem")
        self.fetch(CURL_CA_BUNDLE="server.pem")
        self.write("trusted/server.pem", (self.folder / "server.pem").read_text())
        self.call("openssl", "rehash", "trusted")
        self.fetch(SSL_CERT_DIR="trusted")

    def test_the_variable_of_curl_comes_first(self):
        self.fetch(CURL_CA_BUNDLE="server.pem", SSL_CERT_FILE="stranger.pem")
        self.fetch(status=1, CURL_CA_BUNDLE="stranger.pem", SSL_CERT_FILE="server.pem")
