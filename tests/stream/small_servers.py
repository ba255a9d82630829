"""A Schema Registry and an OAuth token endpoint, as small as their clients allow, on loopback."""

import json
import ssl
import threading
from base64 import b64encode
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


class Service:
    """While `outage` is an HTTP status, that is the answer to everything."""

    def __init__(self, login=None):
        self.login, self.outage, self.requests = login, None, []

    def respond(self, path, body, authorization):
        self.requests.append((path, body))
        if self.outage:
            return self.outage, {"error_code": self.outage, "message": "Not now"}
        if self.login and authorization != f"Basic {b64encode(self.login.encode()).decode()}":
            return 401, {"error": "invalid_client", "error_code": 401, "message": authorization}
        return self.answer(path, body)


class TokenEndpoint(Service):
    def __init__(self, login, token):
        super().__init__(login)
        self.token, self.seconds = token, 600

    def answer(self, path, body):
        return 200, {"access_token": self.token, "token_type": "Bearer", "expires_in": self.seconds}


class SchemaRegistry(Service):
    def __init__(self, login=None):
        super().__init__(login)
        self.schemas, self.subjects = [], {}

    def add(self, subject, schema):
        if schema.get("schemaType") == "AVRO":
            del schema["schemaType"]  # Confluent's leaves the default out.
        self.schemas.append(schema)
        self.subjects.setdefault(subject, []).append(len(self.schemas))
        return len(self.schemas)

    def answer(self, path, body):
        match path.strip("/").split("/"):
            case ["schemas", "ids", id] if 0 < int(id) <= len(self.schemas):
                return 200, self.schemas[int(id) - 1]
            case ["schemas", "ids", _]:
                return 404, {"error_code": 40403, "message": "Schema not found"}
            case ["subjects", subject, "versions"] if body:
                return 200, {"id": self.add(subject, json.loads(body))}
            case ["subjects", subject, *_] if subject not in self.subjects:
                return 404, {"error_code": 40401, "message": "Subject not found"}
            case ["subjects", subject, "versions"]:
                return 200, [found["version"] for found in self._versions(subject)]
            case ["subjects", subject, "versions", number]:
                return 200, self._versions(subject)[int(number) - 1]
            case ["subjects", subject]:
                for found in self._versions(subject):
                    if found["schema"] == json.loads(body)["schema"]:
                        return 200, found
                return 404, {"error_code": 40403, "message": "Schema not found"}
        return 404, {"error_code": 404, "message": "HTTP 404 Not Found"}

    def _versions(self, subject):
        return [
            self.schemas[id - 1] | {"id": id, "subject": subject, "version": number}
            for number, id in enumerate(self.subjects[subject], 1)
        ]


@contextmanager
def serving(service, certificate=None):
    """Sets `service.url`, which is https if there is a certificate."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            path, authorization = urlsplit(self.path).path, self.headers["Authorization"]
            status, answer = service.respond(path, body, authorization)
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(json.dumps(answer))))
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        service.url = f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield service
        finally:
            server.shutdown()
