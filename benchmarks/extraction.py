"""What intake costs beside the bare parsers, and how the cost grows with a document's size.

    python benchmarks/extraction.py DOCUMENTS

DOCUMENTS is a folder that holds PDF, JSON and XML files, at any depth. Times are CPU time, child
processes included. The two sides of a ratio take turns, and each keeps its best round.
"""

import argparse
import gzip
import io
import time
import tracemalloc
import zipfile
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import orjson
import psutil
import pypdfium2
from lxml import etree

from streamjury.intake import IntakeOptions, Limits, open_reader
from streamjury.intake.extraction import extract
from streamjury.intake.readings import Content, RawMessage, Reader

ROUNDS = 5
SENTENCE = "The council voted to extend tram line {} to the harbour, after years of hearings."


def cpu_seconds() -> float:
    children = (child.cpu_times() for child in psutil.Process().children())
    return time.process_time() + sum(sum(times[:4]) for times in children)


def best_seconds(*jobs: Callable[[], object]) -> list[float]:
    """A round lasts a second, since the system counts a child's time in hundredths."""

    def one_round(job: Callable[[], object]) -> float:
        calls, started, until = 0, cpu_seconds(), time.monotonic() + 1
        while time.monotonic() < until:
            job()
            calls += 1
        return (cpu_seconds() - started) / calls

    for job in jobs:
        job()
    rounds = [[one_round(job) for job in jobs] for _ in range(ROUNDS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def bare_pdf(data: bytes) -> str:
    with closing(pypdfium2.PdfDocument(data)) as pdf:
        return "\n".join(page.get_textpage().get_text_range() for page in pdf)


def bare_xml(data: bytes) -> str:
    return " ".join(etree.fromstring(data).itertext())


def compare(name: str, reader: Reader, bare: Callable[[bytes], object], files: list[bytes]) -> None:
    readings = reader.read([RawMessage(file) for file in files])
    files = [file for file, read in zip(files, readings, strict=True) if type(read) is Content]
    if not files:
        print(f"{name:<32} no readable files")
        return
    batch = [RawMessage(file) for file in files]
    times = best_seconds(lambda: reader.read(batch), lambda: [bare(file) for file in files])
    ours, theirs = (seconds / len(files) * 1e6 for seconds in times)
    print(f"{name:<32}{len(files):>7}{ours:>12.2f}{theirs:>12.2f}{ours / theirs:>8.2f}")


def made_up(format: str, count: int, pdf: bytes) -> bytes:
    """A document of `count` sentences, or of a copy of `pdf` for each hundred."""
    lines = [SENTENCE.format(number) for number in range(count)]
    file = io.BytesIO()
    if format == "json":
        file.write(orjson.dumps([{"body": line} for line in lines]))
    elif format in ("xml", "html"):
        file.write(f"<{format[0]}tml><p>{'</p><p>'.join(lines)}</p></{format[0]}tml>".encode())
    elif format == "text":
        file.write("\n".join(lines).encode())
    elif format == "gzip":
        file.write(gzip.compress("\n".join(lines).encode()))
    elif format == "docx":
        body = "".join(f"<p><r><t>{line}</t></r></p>" for line in lines)
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("word/document.xml", f"<document>{body}</document>")
    else:
        book, part = pypdfium2.PdfDocument.new(), pypdfium2.PdfDocument(pdf)
        for _ in range(count // 100):
            book.import_pages(part)
        book.save(file)
    return file.getvalue()


def peak_bytes(job: Callable[[], object]) -> int:
    tracemalloc.start()
    job()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def growth(format: str, pdf: bytes) -> None:
    # Sampling would flatter the larger document.
    options = IntakeOptions(limits=Limits(characters=10**9, ocr_pages=0))
    files = [made_up(format, count, pdf) for count in (2_000, 20_000)]
    jobs = [partial(extract, file, options) for file in files]
    (usual, large), (little, much) = best_seconds(*jobs), map(peak_bytes, jobs)
    print(f"{format:<32}{len(files[0]) // 1000:>7}{large / usual:>12.1f}{much / little:>12.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("documents", type=Path, help="a folder of PDF, JSON and XML files")
    folder = parser.parse_args().documents
    pdfs, jsons, xmls = (
        [path.read_bytes() for path in sorted(folder.rglob(f"*.{suffix}"))]
        for suffix in ("pdf", "json", "xml")
    )
    if not pdfs:
        parser.error(f"{folder} holds no PDF. Name a folder of PDF, JSON and XML files.")
    tweets = [orjson.dumps({"id": str(n), "text": SENTENCE.format(n)}) for n in range(2_000)]

    print(
        f"{'Against the bare parser':<32}{'files':>7}{'intake µs':>12}{'bare µs':>12}{'ratio':>8}"
    )
    with closing(open_reader("tweets")) as reader:
        compare("tweets, orjson", reader, orjson.loads, tweets)
    with closing(open_reader("documents", IntakeOptions(limits=Limits(ocr_pages=0)))) as reader:
        compare("PDF, pypdfium2", reader, bare_pdf, pdfs)
        small = [pdf for pdf in pdfs if len(pdf) < 100_000]
        compare("PDF under 100 KB, pypdfium2", reader, bare_pdf, small)
        compare("JSON, orjson", reader, orjson.loads, jsons)
        compare("XML, lxml's itertext", reader, bare_xml, xmls)
        readings = reader.read([RawMessage(pdf) for pdf in pdfs])
    pdf = next(pdf for pdf, read in zip(pdfs, readings, strict=True) if type(read) is Content)

    print(f"\n{'At ten times the size':<32}{'from KB':>7}{'time':>12}{'Python heap':>12}")
    for format in ("json", "xml", "html", "text", "gzip", "docx", "pdf"):
        growth(format, pdf)


if __name__ == "__main__":
    main()
