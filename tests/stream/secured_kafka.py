"""One Apache Kafka with a port for each way in, and ACLs. Its plain port is the tests' own."""

import json
import time
from base64 import urlsafe_b64encode
from contextlib import contextmanager

import trustme
from confluent_kafka.admin import (
    AclBinding,
    AclOperation,
    AclPermissionType,
    AdminClient,
    ResourcePatternType,
    ResourceType,
    ScramCredentialInfo,
    ScramMechanism,
    UserScramCredentialUpsertion,
)
from cryptography.hazmat.primitives import serialization

from stream.apache_kafka import apache_kafka
from stream.ports import free_port

PASSWORD = "c0rrect-h0rse=é"
KEY_PASSWORD = "key-0f-the-client"
PROTOCOLS = {"TLS": "SSL", "MUTUAL": "SSL", "LOGIN": "SASL_SSL", "CLEAR": "SASL_PLAINTEXT"}
PROTOCOLS["BRIEF"] = "SASL_SSL"  # where a login lasts three seconds
MODULES = "org.apache.kafka.common.security"


def token(user, seconds=600):
    """A JSON Web Token with no signature, which is what Kafka checks unless told otherwise."""
    now = int(time.time())
    parts = {"alg": "none"}, {"sub": user, "iat": now - 3600, "exp": now + seconds}
    return "".join(
        urlsafe_b64encode(json.dumps(it).encode()).decode().strip("=") + "." for it in parts
    )


class Certificates:
    """A CA, a server at 127.0.0.1, the client `ana` with an encrypted key, and a stranger's CA."""

    def __init__(self, folder):
        ours, other = trustme.CA(), trustme.CA()
        client = ours.issue_cert("ana.test", common_name="ana")
        key = serialization.load_pem_private_key(client.private_key_pem.bytes(), None)
        locked = serialization.BestAvailableEncryption(KEY_PASSWORD.encode())
        server = ours.issue_cert("127.0.0.1")
        server_key = serialization.load_pem_private_key(server.private_key_pem.bytes(), None)
        form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
        files = {
            "ca": ours.cert_pem.bytes(),
            "other_ca": other.cert_pem.bytes(),
            "server": server_key.private_bytes(*form, serialization.NoEncryption())
            + server.cert_chain_pems[0].bytes(),
            "client": client.cert_chain_pems[0].bytes(),
            "client_key": key.private_bytes(*form, locked),
            "stranger": other.issue_cert("ana.test").private_key_and_cert_chain_pem.bytes(),
        }
        for name, content in files.items():
            (folder / f"{name}.pem").write_bytes(content)
            setattr(self, name, str(folder / f"{name}.pem"))


class SecuredKafka:
    """`ana` may do anything. Any other user has what `allow` gives."""

    def __init__(self, address, ports):
        self.address = address
        self.at = {name: f"127.0.0.1:{port}" for name, port in ports.items()} | {"PLAIN": address}
        self._admin = AdminClient({"bootstrap.servers": address, "log_level": 0})

    def set_password(self, user, password, mechanism=ScramMechanism.SCRAM_SHA_512):
        change = UserScramCredentialUpsertion(
            user, ScramCredentialInfo(mechanism, 4096), password.encode()
        )
        self._admin.alter_user_scram_credentials([change])[user].result()

    def allow(self, user, rules):
        """Each rule is a type of resource, a name that may end in `*`, and an operation."""
        bindings = [
            AclBinding(
                ResourceType[kind],
                name.removesuffix("*"),
                ResourcePatternType["PREFIXED" if name.endswith("*") else "LITERAL"],
                f"User:{user}",
                "*",
                AclOperation[operation],
                AclPermissionType.ALLOW,
            )
            for kind, name, operation in set(rules)
        ]
        for made in self._admin.create_acls(bindings).values():
            made.result()


@contextmanager
def secured_kafka(certificates):
    ports = {name: free_port() for name in PROTOCOLS}
    protocols = PROTOCOLS | {"PLAINTEXT": "PLAINTEXT", "CONTROLLER": "PLAINTEXT"}
    escaped = PASSWORD.replace("é", "\\u00e9")
    plain = f'{MODULES}.plain.PlainLoginModule required user_ana="{escaped}";'
    scram = f"{MODULES}.scram.ScramLoginModule required;"
    claim = 'unsecuredLoginStringClaim_sub="kafka"'
    bearer = f"{MODULES}.oauthbearer.OAuthBearerLoginModule required {claim};"
    mechanisms = "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER"
    settings = {
        "listener.security.protocol.map": ",".join(map(":".join, protocols.items())),
        "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users": "User:ANONYMOUS;User:ana",
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": certificates.server,
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": certificates.ca,
        "ssl.principal.mapping.rules": "RULE:.*CN=([^,]+).*/$1/,DEFAULT",
        "listener.name.mutual.ssl.client.auth": "required",
        "listener.name.login.sasl.enabled.mechanisms": mechanisms,
        "listener.name.login.plain.sasl.jaas.config": plain,
        "listener.name.login.scram-sha-256.sasl.jaas.config": scram,
        "listener.name.login.scram-sha-512.sasl.jaas.config": scram,
        "listener.name.login.oauthbearer.sasl.jaas.config": bearer,
        "listener.name.clear.sasl.enabled.mechanisms": "PLAIN",
        "listener.name.clear.plain.sasl.jaas.config": plain,
        "listener.name.brief.sasl.enabled.mechanisms": "SCRAM-SHA-512",
        "listener.name.brief.scram-sha-512.sasl.jaas.config": scram,
        "listener.name.brief.scram-sha-512.connections.max.reauth.ms": 3000,
        "num.network.threads": 1,
    }
    with apache_kafka(settings, listeners=ports) as node:
        kafka = SecuredKafka(node.address, ports)
        for mechanism in (ScramMechanism.SCRAM_SHA_256, ScramMechanism.SCRAM_SHA_512):
            kafka.set_password("ana", PASSWORD, mechanism)
        yield kafka
