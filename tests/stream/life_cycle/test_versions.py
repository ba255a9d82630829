import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from typer.testing import CliRunner

import streamjury
from made_up import tweets
from small_models import edit_manifest, small_model
from streamjury import ModelError, load
from streamjury.bundle.folder import check_replaceable, locate
from streamjury.bundle.history import promotions
from streamjury.cli import app
from streamjury.settings import default_settings
from streamjury.stream.models import following
from streamjury.stream.models.following import Following
from streamjury.versions.promotion import promote, roll_back


def models(*words):
    return CliRunner().invoke(app, ["models", *map(str, words)], catch_exceptions=False).stdout


def damage(version):
    (version / "ngram.safetensors").write_bytes(b"half copied")


def test_a_folder_of_versions_stands_for_the_promoted_one(folder):
    assert load(folder).id == load(folder / "v1").id
    assert load(folder / "v2").id in models("promote", folder, "v2")
    assert load(folder).id == load(folder / "v2").id
    rows = json.loads(models("list", folder, "--json"))
    assert {row["version"]: row["state"] for row in rows} == {"v1": "previous", "v2": "live"}
    assert json.loads(models("show", folder, "--json"))["folder"] == str(folder / "v2")
    assert "v1 is live" in models("rollback", folder)
    assert load(folder).id == load(folder / "v1").id
    with pytest.raises(ModelError, match="no earlier promotion"):
        roll_back(folder)


def test_a_cascade_that_was_not_kept_lends_no_score(folder):
    tried = {"cascade": {"accuracy": 0.0, "macro_f1": 0.0}}
    edit_manifest(folder / "v1", lambda manifest: manifest["training"]["held_out"].update(tried))
    assert json.loads(models("show", folder / "v1", "--json"))["accuracy"] > 0.9


def test_promoting_the_live_version_adds_no_step_to_roll_back(folder):
    promote(folder, "v2")
    promote(folder, str(folder / "v2"))
    assert roll_back(folder).version == "v1"


def test_a_model_from_elsewhere_is_copied_in_and_takes_no_other_s_place(trained, tmp_path):
    folder = tmp_path / "new" / "models"
    assert promote(folder, str(trained / "v1")).version == "v1"
    namesake = shutil.copytree(trained / "v2", tmp_path / "v1")
    assert promote(folder, str(namesake)).version.startswith("v1-")
    shutil.rmtree(namesake)
    assert load(folder).id == load(trained / "v2").id
    assert roll_back(folder).model.id == load(trained / "v1").id


def test_other_labels_or_another_language_are_pointed_out(folder):
    said = models("promote", folder, "sentiment-es")
    assert "Texts in en now need a model" in said and "its labels" not in said
    small_model(folder / "v3", tweets(300, labels=["N", "P"]), lang="es")
    said = models("promote", folder, "v3")
    assert "its labels are ['N', 'P']" in said and "Texts in" not in said


def no_temperature(version):
    edit_manifest(version, lambda it: it["first"]["combiner"].update(temperature=0.0))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (damage, "does not match its checksum"),
        (shutil.rmtree, r"no version in .* \(v1\)"),
        (no_temperature, "not probabilities"),
        (lambda v: edit_manifest(v, lambda it: it.update(labels=["P"])), "damaged"),
        (lambda v: edit_manifest(v, lambda it: it.update(kind="documents")), "labels documents"),
        (lambda v: edit_manifest(v, lambda it: it["training"]["usual"].pop("labels")), "baseline"),
    ],
)
def test_an_unfit_model_is_not_promoted(folder, spoil, message):
    spoil(folder / "v2")
    with pytest.raises(ModelError, match=message):
        promote(folder, "v2")
    assert locate(folder) == folder / "v1"


def test_a_broken_version_is_listed_and_can_be_left_but_not_returned_to(folder):
    damage(folder / "v1")
    assert "damaged" in models("list", folder)
    promote(folder, "v2")
    with pytest.raises(ModelError, match="damaged"):
        roll_back(folder)
    assert locate(folder) == folder / "v2"


def test_a_promotion_that_was_overtaken_is_refused(folder):
    [compared] = promotions(folder)
    promote(folder, "v2")
    with pytest.raises(ModelError, match="another promotion"):
        promote(folder, "v1", replacing=compared)


def test_promotions_at_once_are_all_kept_and_a_reader_never_sees_half_of_one(folder):
    names = [shutil.copytree(folder / "v2", folder / f"copy{n}").name for n in range(6)]
    with ThreadPoolExecutor(len(names)) as pool:
        jobs = [pool.submit(promote, folder, name) for name in names]
        while not all(job.done() for job in jobs):
            assert locate(folder).is_dir()
    assert sorted(it.version for it in promotions(folder)) == [*names, "v1"]


def test_training_cannot_write_over_a_promoted_version(folder):
    check_replaceable(folder / "v2")
    for taken in (folder, folder / "v1"):
        with pytest.raises(ModelError, match="name a new"):
            check_replaceable(taken)


def test_mistaken_folders_say_what_to_do(folder, trained):
    with pytest.raises(ModelError, match="streamjury models promote"):
        streamjury.load(trained)
    with pytest.raises(ModelError, match="is one model"):
        promote(folder / "v1", str(folder / "v2"))
    (folder / "promoted.json").write_text("[]")
    with pytest.raises(ModelError, match="delete it"):
        streamjury.load(folder)


@pytest.fixture
def tries():
    return []


@pytest.fixture
def follower(folder, tries):
    pipeline = default_settings("a:1").pipelines["tweets"]
    return Following(pipeline, "promoted", str(folder), tries.append)


def test_a_worker_that_starts_on_a_broken_version_serves_the_one_before(folder, follower, tries):
    promote(folder, "v2")
    damage(folder / "v2")
    assert follower.start().id == load(folder / "v1").id
    assert "checksum" in follower.fault
    roll_back(folder)
    assert not follower.look()
    assert (follower.fault, tries) == (None, [False, True])


def test_a_worker_does_not_start_with_no_whole_version(folder, follower):
    damage(folder / "v1")
    with pytest.raises(ModelError, match="checksum"):
        follower.start()


def test_a_half_copied_version_is_taken_up_once_whole(folder, trained, follower, monkeypatch):
    monkeypatch.setattr(following, "RETRY_SECONDS", 0)
    old = follower.start()
    promote(folder, "v2")
    damage(folder / "v2")
    assert not follower.look() and follower.fault and follower.model is old
    shutil.copytree(trained / "v2", folder / "v2", dirs_exist_ok=True)
    assert follower.look() and not follower.fault
    assert follower.model.id == load(folder / "v2").id


def test_a_lost_folder_leaves_the_model_at_work_and_is_logged_once(folder, follower, tries, caplog):
    old = follower.start()
    shutil.rmtree(folder)
    assert not any(follower.look() for _ in range(3))
    assert follower.model is old and follower.fault
    assert (len(caplog.records), tries) == (1, [True, False])
