import shutil

import pytest

from intake.files import encrypted_pdf, message, pdf, read, scanned_pdf
from streamjury.intake import Limits
from streamjury.intake.readings import Content

WORDS = "Grants for solar power are open"
needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")


def test_pages_come_in_order(document):
    reading = document(pdf("one", "", "two", "three", "four"))
    assert reading == Content("one\ntwo\nthree\nfour", extras={"format": "pdf"})


def test_a_hyphenated_word_is_joined(document):
    assert document(pdf("a hyphen-\nated word")).text == "a hyphenated word"


def test_junk_before_the_header(document):
    assert document(b"\r\nContent-Type: application/pdf\r\n\r\n" + pdf(WORDS)).text == WORDS


def test_several_at_once_keep_their_own_text(documents):
    texts = [f"document number {number}" for number in range(30)]
    values = [text if number % 3 == 0 else pdf(text) for number, text in enumerate(texts)]
    assert [each.text for each in documents.read([message(value) for value in values])] == texts


def test_encrypted(document):
    assert document(encrypted_pdf(WORDS, b"")).text == WORDS
    assert document(encrypted_pdf(WORDS, b"secret")).reason == "encrypted"


def test_blank_and_damaged(document):
    assert document(pdf("", "")).reason == "empty"
    assert document(pdf(WORDS)[:60]).reason == "corrupt"


def test_a_damaged_page_is_left_out(document):
    reading = document(pdf("one", "two").replace(b"/Count 2", b"/Count 3"))
    assert reading == Content("one\ntwo", extras={"format": "pdf", "truncated": True})


def test_a_long_one_is_sampled_by_pages():
    file = pdf(*(f"page {number:03} end" for number in range(64)))
    reading = read("documents", file, limits=Limits(characters=48))
    assert [word for word in reading.text.split() if word.isdigit()] == ["000", "016", "032", "048"]
    assert reading.extras["truncated"] is True


def test_page_limit():
    assert read("documents", pdf("a", "b"), limits=Limits(pages=1)).reason == "too_many_pages"


def test_a_scan_without_tesseract(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    refusal = read("documents", scanned_pdf(WORDS))
    assert refusal.reason == "scanned"
    assert "install Tesseract" in refusal.detail


@needs_tesseract
def test_a_scan_is_read_by_ocr(document):
    assert document(scanned_pdf(WORDS)) == Content(WORDS, extras={"format": "pdf"})
    assert WORDS in document(scanned_pdf(WORDS, stamp="Scanned copy")).text
    assert document(scanned_pdf("")).reason == "scanned"


@needs_tesseract
def test_ocr_samples_pages():
    reading = read("documents", scanned_pdf(WORDS, pages=3), limits=Limits(ocr_pages=1))
    assert reading == Content(WORDS, extras={"format": "pdf", "truncated": True})


@needs_tesseract
def test_a_missing_ocr_language_is_named():
    assert "'nowhere'" in read("documents", scanned_pdf(WORDS), ocr_languages="nowhere").detail
