"""Every way into a secured Apache Kafka, and one clear line for every way that is barred."""

import asyncio
import re
import socket
import threading
import uuid
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest
import uvloop

from stream.harness import Rig, Worker, command, feeding, ids_in, tweet, until
from stream.secured_kafka import KEY_PASSWORD, PASSWORD, Certificates, secured_kafka, token
from stream.small_servers import TokenEndpoint, serving
from streamjury.errors import SettingsError
from streamjury.settings import DEFAULT_PIPELINES, Settings
from streamjury.stream.chores.messages import Message, send
from streamjury.stream.chores.snapshot import open_snapshot
from streamjury.stream.client.broker_errors import Denied, Unreachable
from streamjury.stream.client.oauth import Tokens
from streamjury.stream.client.topics import find_partitions

pytestmark = pytest.mark.xdist_group("secured")

MANUAL = (Path(__file__).parents[2] / "docs/security.md").read_text()
WRONG = "wr0ng-passw0rd"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return Certificates(tmp_path_factory.mktemp("certificates"))


@pytest.fixture(scope="module")
def secured(java, files):
    with secured_kafka(files) as kafka:
        yield kafka


@pytest.fixture
def endpoint(files):
    with serving(TokenEndpoint("app:s3cret", token("ana")), files.server) as endpoint:
        yield endpoint


def settings_of(brokers, **tables):
    return Settings.model_validate({"brokers": brokers, "pipelines": DEFAULT_PIPELINES, **tables})


def login(mechanism="PLAIN", password=PASSWORD):
    return {"mechanism": mechanism, "username": "ana", "password": password}


def client(endpoint, secret="s3cret"):
    words = {"token_url": endpoint.url, "client_id": "app", "client_secret": secret}
    return {"mechanism": "OAUTHBEARER", "scope": "kafka", **words}


def round_trip(settings):
    async def go():
        await send(settings, topic, [Message("it", b"hello")])
        async with open_snapshot(settings, topic) as snapshot:
            return [record.value async for record in snapshot.records()]

    topic = uuid.uuid4().hex
    assert asyncio.run(go()) == [b"hello"]


def test_tls_and_mutual_tls(secured, files):
    trust = {"ca_file": files.ca}
    round_trip(settings_of(secured.at["TLS"], tls=trust))
    own = {"certificate_file": files.client, "key_file": files.client_key}
    round_trip(settings_of(secured.at["MUTUAL"], tls=trust | own | {"key_password": KEY_PASSWORD}))
    by_another_name = secured.at["TLS"].replace("127.0.0.1", "localhost")
    round_trip(settings_of(by_another_name, tls=trust | {"check_hostname": False}))


@pytest.mark.parametrize("mechanism", ["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"])
def test_a_password(secured, files, mechanism):
    round_trip(settings_of(secured.at["LOGIN"], tls={"ca_file": files.ca}, sasl=login(mechanism)))


def test_a_password_goes_in_clear_only_when_asked(secured):
    with pytest.raises(Denied, match="does not speak TLS"):
        round_trip(settings_of(secured.at["CLEAR"], sasl=login()))
    round_trip(settings_of(secured.at["CLEAR"], sasl=login(), tls={"enabled": False}))


def test_a_token_file_is_read_anew(secured, files, tmp_path):
    sasl = {"mechanism": "OAUTHBEARER", "token_file": tmp_path / "token"}
    settings = settings_of(secured.at["LOGIN"], tls={"ca_file": files.ca}, sasl=sasl)
    with pytest.raises(Denied, match=r"cannot read sasl\.token_file"):
        round_trip(settings)
    (tmp_path / "token").write_text(token("ana", seconds=-1000))
    with pytest.raises(Denied, match="refused the token"):
        round_trip(settings)
    (tmp_path / "token").write_text(token("ana") + "\n")
    round_trip(settings)


def test_client_credentials_fetch_one_token_for_all_connections(secured, files, endpoint):
    round_trip(settings_of(secured.at["LOGIN"], tls={"ca_file": files.ca}, sasl=client(endpoint)))
    assert endpoint.requests == [("/", "grant_type=client_credentials&scope=kafka")]


def test_a_token_is_renewed_and_its_endpoint_may_be_down_or_refuse(files, endpoint):
    def tokens(ca_file=files.ca, **changes):
        return Tokens(settings_of("a:1", sasl=client(endpoint, **changes)).sasl, ca_file)

    renewed, endpoint.seconds = tokens(), 0.001
    for endpoint.token in ("first", "second"):
        until(lambda: asyncio.run(renewed.token()) == endpoint.token, "a new token", 10)
    with pytest.raises(Denied, match="answered the client app with invalid_client"):
        asyncio.run(tokens(secret=WRONG).current())
    with pytest.raises(Denied, match="is not trusted"):
        asyncio.run(tokens(files.other_ca).current())
    endpoint.outage = 503
    with pytest.raises(Unreachable, match="no token just now"):
        asyncio.run(tokens().current())


@pytest.mark.parametrize("run", [asyncio.run, uvloop.run], ids=["commands", "worker"])
def test_each_refusal_is_told_apart(secured, files, run):
    at, trust = secured.at, {"ca_file": files.ca}
    cases = [
        (at["LOGIN"], trust, login("PLAIN", WRONG), "refused the login of ana"),
        (at["LOGIN"], trust, login("SCRAM-SHA-256", WRONG), "refused the login of ana"),
        (at["LOGIN"], trust, None, "requires a login by OAUTHBEARER or PLAIN or SCRAM"),
        (at["CLEAR"], {"enabled": False}, login("SCRAM-SHA-512"), "requires a login by PLAIN."),
        (at["TLS"], trust, login(), "takes no login"),
        (at["TLS"], {}, None, "expects TLS"),
        (at["PLAIN"], trust, None, "does not speak TLS"),
        (at["TLS"], {"enabled": True}, None, "not trusted"),
        (at["LOGIN"], {"ca_file": files.other_ca}, login(), "not trusted"),
        (at["TLS"].replace("127.0.0.1", "localhost"), trust, None, "Hostname mismatch"),
        (at["MUTUAL"], trust, None, "requires mutual TLS"),
        (at["MUTUAL"], trust | {"certificate_file": files.stranger}, None, "requires mutual TLS"),
    ]
    for brokers, tls, sasl, said in cases:
        with pytest.raises(Denied, match=re.escape(said)) as refusal:
            run(find_partitions(settings_of(brokers, tls=tls, sasl=sasl), "any"))
        assert WRONG not in str(refusal.value) and "\n" not in str(refusal.value)


def test_the_embedded_broker_takes_no_login(embedded):
    settings = settings_of(embedded.address, sasl=login(), tls={"enabled": False})
    with pytest.raises(Denied, match="takes no login"):
        asyncio.run(find_partitions(settings, "any"))


def test_a_proxy_that_hangs_up_is_an_outage_and_no_refusal(files):
    def hang_up():
        with suppress(OSError):
            while True:
                proxy.accept()[0].close()

    with socket.create_server(("127.0.0.1", 0)) as proxy:
        threading.Thread(target=hang_up, daemon=True).start()
        address = f"127.0.0.1:{proxy.getsockname()[1]}"
        for tables in ({}, {"tls": {"ca_file": files.ca}, "sasl": login()}):
            with pytest.raises(Unreachable):
                asyncio.run(find_partitions(settings_of(address, **tables), "any"))
        proxy.shutdown(socket.SHUT_RDWR)


def test_a_file_that_cannot_be_loaded_is_named(files):
    locked = {"certificate_file": files.client, "key_file": files.client_key}
    for tls, said in [({"ca_file": __file__}, "tls.ca_file"), (locked, "tls.key_password")]:
        with pytest.raises(SettingsError, match=said):
            asyncio.run(find_partitions(settings_of("127.0.0.1:1", tls=tls), "any"))


class User:
    """One with a pipeline of its own and no permissions yet."""

    def __init__(self, secured, files, rig, folder, settings=""):
        self.secured, self.folder, self.name = secured, folder, uuid.uuid4().hex
        self.pipeline = rig.pipeline(settings=settings)
        secured.set_password(self.name, PASSWORD)
        (folder / "password").write_text(PASSWORD + "\n")
        self.toml = f"""log_level = "debug"
            tls.ca_file = "{files.ca}"
            sasl.mechanism = "SCRAM-SHA-512"
            sasl.username = "{self.name}"
            sasl.password_file = "{folder}/password"
            {self.pipeline.toml}"""
        (folder / "user.toml").write_text(self.toml)

    def allow(self, *jobs, but=None):
        """What the manual's table says that these need."""
        rules = [
            (
                kind.upper().replace(" ", "_"),
                name.replace("NAME", self.pipeline.name),
                re.sub("(?<=.)(?=[A-Z])", "_", operation).upper(),
            )
            for job, kind, names, operations in re.findall(
                r"^\| (.+?) \| (Topic|Group|Transactional id) \| (.+?) \| (.+?) \|", MANUAL, re.M
            )
            for name in re.findall("`(.+?)`", names)
            for operation in operations.split(", ")
            if job.strip("`") in jobs and (name, operation) != but
        ]
        self.secured.allow(self.name, rules)

    def command(self, *words):
        flags = "--config", self.folder / "user.toml", "--brokers", self.secured.at["LOGIN"]
        return command(*words, *flags, timeout=200)

    @contextmanager
    def worker(self, port="LOGIN"):
        worker = Worker(self.secured.at[port], self.folder / "worker", self.toml)
        try:
            yield worker
        finally:
            worker.kill()
            print(worker.log)


@pytest.fixture
def new_user(secured, files, tmp_path):
    with closing(Rig(secured.address, tmp_path, creates_topics=True)) as rig:
        yield lambda settings="": User(secured, files, rig, tmp_path, settings)


def test_the_acls_in_the_manual_are_enough_and_no_secret_shows(new_user):
    user = new_user('delivery = "exactly-once"')
    user.allow("run", "creating topics", "exactly once", "dead-letters", "dead-letters replay")
    pipeline = user.pipeline
    pipeline.input.send([tweet(1), "{}"])
    with user.worker() as worker:
        worker.wait_until_ready()
        pipeline.output.wait_for(1)
        pipeline.dead.wait_for(1)
        replayed = user.command("dead-letters", "replay")
        assert "replayed 1 " in replayed.stdout, replayed.stderr
        pipeline.dead.wait_for(2)
        shown = worker.get("/metrics")[1] + replayed.stderr
        assert worker.stop() == 0
    assert PASSWORD[:10] not in shown + worker.log


@pytest.mark.parametrize(
    ("lacking", "named"),
    [
        (("NAME.raw", "Read"), "the topic NAME.raw"),
        (("streamjury.NAME", "Read"), "the group streamjury.NAME"),
        (("NAME.labeled", "Write"), "the topic NAME.labeled"),
    ],
)
def test_a_missing_permission_ends_the_worker_with_one_line(new_user, lacking, named):
    user = new_user()
    user.pipeline.output.create()
    user.pipeline.dead.create()
    user.allow("run", but=lacking)
    user.pipeline.input.send([tweet(1)])
    ended = user.command("run", "--metrics-port", 0, "--log-level", "error")
    [line] = ended.stderr.splitlines()
    assert ended.returncode == 1
    assert f"lacks a permission for {named.replace('NAME', user.pipeline.name)} " in line
    assert user.pipeline.committed() == 0


def test_commands_name_what_is_forbidden_and_do_not_wait_for_it(new_user):
    user = new_user()
    topic = user.pipeline.input.name

    def refusal(*words):
        ended = user.command(*words)
        [line] = ended.stderr.splitlines()
        assert ended.returncode == 1
        return line.partition("lacks a permission for ")[2].partition(" (")[0] or line

    assert refusal("tail", topic) == f"the topic {topic}"
    user.secured.allow(user.name, [("TOPIC", topic, "READ")])
    assert refusal("send", topic, __file__) == "writing to any topic"
    assert refusal("lag") == f"the group {user.pipeline.group}"
    assert refusal("dead-letters", "replay").startswith("the transactional id streamjury.")
    user.allow("lag")
    assert user.command("lag").returncode == 0


def test_a_worker_outlasts_its_logins_and_ends_when_its_password_is_changed(new_user):
    user = new_user()
    user.allow("run", "creating topics")
    user.toml = f"drain_seconds = 3\n{user.toml}"
    with user.worker("BRIEF") as worker:
        worker.wait_until_ready()
        with feeding(user.pipeline.input) as sent:
            until(lambda: len(sent) > 2000, "four seconds of tweets")
        until(lambda: set(ids_in(user.pipeline.output)) == set(sent), "every verdict")
        user.secured.set_password(user.name, WRONG)
        assert worker.process.wait(120) == 1
    assert f"refused the login of {user.name}" in worker.log.splitlines()[-1]


def test_a_wrong_password_ends_the_worker_and_shows_in_no_log(new_user):
    user = new_user()
    (user.folder / "password").write_text(WRONG)
    ended = user.command("run", "--metrics-port", 0)
    assert ended.returncode == 1 and f"refused the login of {user.name}" in ended.stderr
    assert not any(text in ended.stderr for text in (WRONG, "Traceback", "Trying again"))
