import os
import pickle
import re
from pathlib import Path

import pytest

from streamjury.errors import SettingsError
from streamjury.intake import Fields, Limits
from streamjury.settings import (
    PREFIX,
    Pipeline,
    Registry,
    Sasl,
    Settings,
    Tls,
    load_settings,
    unknown_variables,
)

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "worker.md").read_text()


@pytest.fixture
def load(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(PREFIX)]:
        monkeypatch.delenv(name)

    def load(toml, variables=(), **flags):
        for name, value in dict(variables).items():
            monkeypatch.setenv(PREFIX + name, value)
        (tmp_path / "settings.toml").write_text(toml)
        return load_settings(tmp_path / "settings.toml", **flags)

    return load


def test_the_defaults_are_two_pipelines_on_loopback(load):
    settings = load("")
    found = [
        (it.kind, it.input, it.output, it.dead_letters, it.group)
        for it in settings.pipelines.values()
    ]
    assert found == [
        (kind, f"{kind}.raw", f"{kind}.labeled", f"{kind}.dead", f"streamjury.{kind}")
        for kind in ("tweets", "documents")
    ]
    assert settings.metrics_host == "127.0.0.1"


def test_flags_beat_variables_which_beat_the_file(load):
    toml = 'brokers = "file:1"\nmetrics_port = 1\npartitions = 1'
    settings = load(
        toml, {"BROKERS": "variable:2", "METRICS_PORT": "2"}, brokers="flag:3", log_level=None
    )
    assert (settings.brokers, settings.metrics_port, settings.partitions) == ("flag:3", 2, 1)


def test_a_file_replaces_the_default_pipelines_and_a_variable_amends_them(load):
    toml = '[pipelines.reviews]\nkind = "tweets"\nfields = {text = "body", keep = ["stars"]}'
    [reviews] = load(toml, {"PIPELINES__REVIEWS__LIMITS__DEPTH": "9"}).pipelines.values()
    assert reviews.intake.fields == Fields(text="body", keep=("stars",))
    assert reviews.intake.limits == Limits(depth=9)


def test_a_variable_alone_keeps_both_default_pipelines(load):
    variables = {"PIPELINES__TWEETS__MODEL": "mine", "PIPELINES__DOCUMENTS__ROOTS": '["/in"]'}
    tweets, documents = load("", variables).pipelines.values()
    assert (tweets.model, documents.model, documents.roots) == ("mine", None, ("/in",))


@pytest.mark.parametrize(
    ("toml", "said"),
    [
        ('broker = "a:1"', "There is no setting broker."),
        ("[pipelines.tweets]\nmodle = 'x'", "There is no setting pipelines.tweets.modle."),
        ("[pipelines.tweets.fields]\ntxt = 'x'", "no setting pipelines.tweets.fields.txt."),
        ("[pipelines.tweets.limits]\ndepth = 0", "limits.depth is 0"),
        ("[pipelines.reviews]", "pipelines.reviews.kind"),
        ("[pipelines.tweets]\noutput = 'tweets.raw'", "tweets.raw is named twice"),
        ("[pipelines.tweets]\ninput = 'a b'", "pipelines.tweets.input"),
        ("[pipelines.tweets]\nreview = 'a'\nfeedback = 'a'", "a is named twice"),
        ("[pipelines.tweets]\noutput_format = 'avro'", "set registry.url"),
        ("sasl = {mechanism = 'PLAIN', username = 'a'}", "PLAIN needs username, and password"),
        ("sasl = {mechanism = 'OAUTHBEARER'}", "one of token, token_file and token_url"),
        ("tls.ca_file = 'missing.pem'", "tls.ca_file"),
        ("registry = {url = 'http://a', username = 'a', password = 'b'}", "in clear"),
        ("pipelines = 3", "Setting pipelines"),
        ('brokers = "kafka://a:1"', "write host:port"),
        ("brokers = ", "Cannot read the settings"),
    ],
)
def test_a_wrong_setting_is_named(load, toml, said):
    with pytest.raises(SettingsError, match=re.escape(said)):
        load(toml)


def test_a_wrong_variable_is_named(load):
    load("", {"BROKER": "a:1", "PARTITIONS": "3"})
    assert unknown_variables() == ["STREAMJURY_BROKER"]
    with pytest.raises(SettingsError, match=r"no setting pipelines\.tweets\.modle"):
        load("", {"PIPELINES__TWEETS__MODLE": "x"})


def test_secrets_come_from_variables_or_files_and_are_never_shown(load, tmp_path):
    (tmp_path / "secret").write_bytes(b" from a file, s3cret \r\n")
    variables = {
        "TOKEN_FILE": str(tmp_path / "secret"),
        "SASL__MECHANISM": "PLAIN",
        "SASL__USERNAME": "007",
        "SASL__PASSWORD": '["s3cret"]',
        "REGISTRY__PASSWORD_FILE": str(tmp_path / "secret"),
    }
    settings = load("registry = {url = 'https://a', username = 'ana'}", variables)
    secrets = settings.token, settings.registry.password, settings.sasl.password
    expected = [" from a file, s3cret "] * 2 + ['["s3cret"]']
    assert [secret.get_secret_value() for secret in secrets] == expected
    assert "s3cret" not in f"{settings} {settings!r} {settings.model_dump_json()}"
    assert pickle.loads(pickle.dumps(settings)) == settings and not unknown_variables()
    assert settings.uses_tls and settings.sasl.username == "007"


@pytest.mark.parametrize(
    ("toml", "said"),
    [
        ("token = 's3cret'", "Setting token"),
        ("token_file = 's3cret'", "cannot read token_file"),
        ("token = 's3cret'\ntoken_file = 'a'", "not both"),
        ("sasl = {mechanism = 'plane', password = 's3cret'}", "sasl.mechanism"),
        ("sasl = {mechanism = 'PLAIN', pasword = 's3cret'}", "no setting sasl.pasword"),
        ("registry.url = 'https://ana:s3cret@a'", "a URL is shown in logs"),
        ("brokers = 'ana:s3cret@a:1'", "write host:port"),
        ("token = s3cret", "Cannot read the settings"),
    ],
)
def test_a_wrong_secret_is_not_quoted(load, toml, said):
    with pytest.raises(SettingsError, match=said) as fault:
        load(toml)
    assert "s3cret" not in str(fault.value)


@pytest.mark.parametrize(
    ("page", "table"), [("security", Tls), ("security", Sasl), ("schema-registry", Registry)]
)
def test_the_manual_has_every_key_of_security(page, table):
    manual = (DOCS / f"{page}.md").read_text()
    assert [name for name in table.model_fields if f"`{name}`" not in manual] == []


def test_the_manual_has_every_setting_and_its_examples_load(load):
    names = {*Settings.model_fields, *Pipeline.model_fields} - {"name"}
    assert [name for name in names if f"`{name}`" not in MANUAL] == []
    examples = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
    assert examples and all(load(example).pipelines for example in examples)
