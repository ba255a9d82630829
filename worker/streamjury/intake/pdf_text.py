"""The text of a PDF. PDFium can hang or crash and is not thread-safe, so only a child runs this."""

import ctypes
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from streamjury.intake.guards import corrupt
from streamjury.intake.ocr import can_recognise, recognise
from streamjury.intake.options import IntakeOptions
from streamjury.intake.readings import Refusal
from streamjury.intake.sampling import spread

# Scanners stamp a page number or their own name on each picture.
_STAMP_CHARACTERS = 100


def pdf_text(data: bytes, options: IntakeOptions) -> tuple[str, bool]:
    """The text, and whether pages were left out."""
    try:
        with closing(pdfium.PdfDocument(data)) as pdf:
            return _read(pdf, options)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Refusal("encrypted", "The PDF needs a password. Send it without one.") from None
        raise corrupt("PDF", error) from None


def _read(pdf: pdfium.PdfDocument, options: IntakeOptions) -> tuple[str, bool]:
    limits, count = options.limits, len(pdf)
    if count > limits.pages:
        raise Refusal(
            "too_many_pages",
            f"The PDF has {count:,} pages, over {limits.pages:,}. Split it, or raise limits.pages.",
        )
    texts: dict[int, str] = {}
    sparse: list[int] = []
    room = limits.characters
    for number in spread(count):
        text = _page_text(pdf, number)
        # One damaged page does not spoil the others.
        if text is None:
            continue
        texts[number] = text
        if len(text) < _STAMP_CHARACTERS:
            sparse.append(number)
        room -= len(text)
        if room <= 0:
            break
    if count and not texts:
        raise corrupt("PDF", "none of its pages can be loaded")
    # A few pictures among pages of text are figures, and not worth the cost of OCR.
    if len(sparse) * 2 <= len(texts):
        sparse = []
    scans = [number for number in sparse if _is_scan(pdf, number, bare=not texts[number])]
    recognised = scans[: limits.ocr_pages] if scans and can_recognise() else []
    for number in recognised:
        with closing(pdf[number]) as page:
            texts[number] = recognise(page, options.ocr_languages) or texts[number]
    if scans and not any(texts.values()):
        raise _scanned(tried=bool(recognised))
    left_out = len(texts) < count or len(recognised) < len(scans)
    return "\n".join(texts[number] for number in sorted(texts) if texts[number]), left_out


def _page_text(pdf: pdfium.PdfDocument, number: int) -> str | None:
    """By the raw calls, as pypdfium2's page objects cost a short file dearly."""
    page = raw.FPDF_LoadPage(pdf.raw, number)
    if not page:
        return None
    layer = raw.FPDFText_LoadPage(page)
    try:
        count = max(raw.FPDFText_CountChars(layer), 0)
        # A character may take two units.
        units = (ctypes.c_ushort * (2 * count + 1))()
        written = raw.FPDFText_GetText(layer, 0, count, units)
    finally:
        raw.FPDFText_ClosePage(layer)
        raw.FPDF_ClosePage(page)
    text = str(memoryview(units)[: max(written - 1, 0)], "utf-16-le", "ignore")
    # PDFium puts U+FFFE where a word was hyphenated at the end of a line.
    return text.replace("\ufffe", "").replace("\r\n", "\n").strip()


def _is_scan(pdf: pdfium.PdfDocument, number: int, *, bare: bool) -> bool:
    with closing(pdf[number]) as page:
        if bare:
            return raw.FPDFPage_CountObjects(page) > 0
        width, height = page.get_size()
        pictures = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
        return any((x1 - x0) * (y1 - y0) > width * height / 2 for x0, y0, x1, y1 in pictures)


def _scanned(*, tried: bool) -> Refusal:
    advice = (
        "OCR found no words in them. Check the scan, and ocr_languages"
        if tried
        else "For OCR, install Tesseract and keep limits.ocr_pages above 0"
    )
    return Refusal("scanned", f"The PDF holds only images. {advice}.")
