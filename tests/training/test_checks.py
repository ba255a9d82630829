"""The checks before training and before scoring."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streamjury.errors import DataError
from streamjury_training.data.checks import check, check_test, fingerprints
from streamjury_training.data.examples import Examples

TEXTS = [f"text {number}" for number in range(12)]
CLEAN = Examples(TEXTS, ["Very good"] * 7 + ["1"] * 5)


def found(checked):
    return {finding.kind: finding for finding in checked.findings}


def test_clean_data_is_left_alone():
    checked = check(CLEAN, Examples(["other"], ["1"]))
    assert (checked.examples, checked.validation) == (CLEAN, Examples(["other"], ["1"]))
    assert (checked.counts, checked.findings) == ({"Very good": 7, "1": 5}, [])


def test_labels_that_differ_in_case_or_spaces_take_the_commonest_spelling():
    checked = check(Examples(TEXTS, ["very\xa0 GOOD ", "Verygood", *CLEAN.labels[2:-1], "1.0"]))
    assert checked.examples == CLEAN
    assert "'1.0' as '1', in 3 rows" in found(checked)["merged"].message


def test_labels_that_only_look_alike_stay_apart_and_rare_ones_are_named():
    labels = ["7", "007", "P", "P+", "1.5", "1.50", "año", "ano"]
    checked = check(Examples(TEXTS[:8], labels))
    assert checked.examples.labels == labels
    assert list(found(checked)) == ["rare"]


def test_a_column_of_ids_or_texts_is_not_taken_for_the_labels():
    texts = [f"text {number}" for number in range(200)]
    with pytest.raises(DataError, match=r"200 of 200 rows.*'text 0' at row 1.*--label-column"):
        check(Examples(["P", "N"] * 100, texts))
    long_tail = check(Examples(texts, texts[:100] + ["usual"] * 100))
    assert len(long_tail.counts) == 101


def test_a_text_under_two_labels_is_kept_and_shown():
    checked = check(Examples([*TEXTS, "TEXT  0", "text 1"], [*CLEAN.labels, "1", "very good"]))
    conflict = found(checked)["conflict"]
    assert (len(checked.examples.texts), conflict.rows) == (14, 2)
    assert conflict.instances == ["'TEXT  0' is 'Very good' at row 1 but '1' at row 13"]


def test_validation_loses_the_texts_that_are_trained_on():
    checked = check(CLEAN, Examples(["Text 3", "new"], ["1", "VERY GOOD"]))
    assert (checked.examples, checked.validation) == (CLEAN, Examples(["new"], ["Very good"]))
    assert checked.validation.place(0) == "row 2"
    assert "1 of 2 validation rows" in found(checked)["overlap"].message
    assert check(CLEAN, CLEAN).validation is None


def test_validation_goes_on_without_a_label_that_training_lacks():
    checked = check(CLEAN, Examples(["new", "newer"], ["2", "1"]))
    assert checked.validation == Examples(["newer"], ["1"])
    assert found(checked)["unknown"].instances == ["row 1"]
    with pytest.raises(DataError, match=r"are '2', but the model's are 'Very good', '1'"):
        check(CLEAN, Examples(["new"], ["2"]))


def test_test_labels_are_matched_to_the_models_and_seen_texts_are_marked():
    test = Examples(["text 3", "b", "c", "d"], ["p", "n", "N", "other"])
    checked = check_test(test, ["N", "P", "n"], fingerprints(CLEAN.texts))
    assert checked.examples.labels == ["P", "n", "N", "other"]
    assert checked.seen.tolist() == [True, False, False, False]
    assert found(checked)["unknown"].instances == ["row 4"]
    assert not check_test(test, ["N", "P"]).seen.any()


def test_fingerprints_stay_as_models_have_stored_them():
    assert fingerprints(["a", "B"]).tolist() == [3405396810240292928, 8453121595177857668]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.text("aAß 1.0", min_size=1), min_size=1))
def test_checked_labels_need_no_more_merging(labels):
    once = check(Examples(list(map(str, range(len(labels)))), labels))
    assert set(once.examples.labels) <= set(labels)
    assert "merged" not in found(check(once.examples))
