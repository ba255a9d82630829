"""Makes real files for the tests, and reads one message."""

import io
import json
import zipfile
from contextlib import closing
from hashlib import md5

import pypdfium2

from streamjury.intake import IntakeOptions, open_reader
from streamjury.intake.readings import RawMessage

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
PADDING = bytes.fromhex("28BF4E5E4E758A4164004E56FFFA01082E2E00B6D0683E802F0CA9FE6453697A")


def message(value, headers=()):
    if isinstance(value, dict | list):
        value = json.dumps(value)
    return RawMessage(value.encode() if isinstance(value, str) else value, headers)


def read(kind, value, headers=(), **options):
    with closing(open_reader(kind, IntakeOptions(**options))) as reader:
        (reading,) = reader.read([message(value, headers)])
    return reading


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def docx(body, **others):
    parts = {"document": f"<w:body>{body}</w:body>", **others}
    return zipped(
        {
            f"word/{name}.xml": f'<w:{name} xmlns:w="{WORD}">{xml}</w:{name}>'
            for name, xml in parts.items()
        }
    )


def stream(content, entries=b""):
    return b"<<%b/Length %d>>stream\n%b\nendstream" % (entries, len(content), content)


def drawing(text):
    lines = (b"(%b) '" % line.encode("latin-1") for line in text.splitlines())
    return b"BT /F 18 Tf 24 TL 50 740 Td %b ET" % b" ".join(lines)


def assemble(contents, resources=b"", extra=(), trailer=b""):
    """Objects 1 and 2 are the catalogue and the tree. Then come `extra`, then the pages."""
    first = 3 + len(extra)
    kids = b" ".join(b"%d 0 R" % (first + 2 * page) for page in range(len(contents)))
    font = b"/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids[%b]/MediaBox[0 0 612 792]/Resources<<%b%b>>>>"
        % (len(contents), kids, font, resources),
        *extra,
    ]
    for content in contents:
        objects += [b"<</Type/Page/Parent 2 0 R/Contents %d 0 R>>" % (len(objects) + 2)]
        objects += [stream(content)]
    file, table = bytearray(b"%PDF-1.4\n"), b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    size = len(objects) + 1
    end = b"xref\n0 %d\n%btrailer<</Size %d/Root 1 0 R%b>>\nstartxref\n%d\n%%%%EOF\n"
    return bytes(file) + end % (size, table, size, trailer, len(file))


def pdf(*pages):
    return assemble([drawing(page) if page else b"" for page in pages])


def scanned_pdf(text, pages=1, stamp=""):
    with closing(pypdfium2.PdfDocument(pdf(text))) as document:
        bitmap = document[0].render(scale=2, grayscale=True)
        entries = b"/Subtype/Image/Width %d/Height %d/ColorSpace/DeviceGray/BitsPerComponent 8"
        image = stream(bytes(bitmap.buffer), entries % (bitmap.stride, bitmap.height))
    content = b"q 612 0 0 792 0 0 cm /I Do Q 1 0 0 1 0 -680 cm " + drawing(stamp)
    return assemble([content] * pages, b"/XObject<</I 3 0 R>>", [image])


def endless_pdf():
    """Each form draws the next ten times, for 10^12 drawings in all."""
    entries = b"/Subtype/Form/BBox[0 0 9 9]/Resources<</XObject<</X %d 0 R>>>>"
    forms = [stream(b"/X Do " * 10, entries % (4 + level)) for level in range(12)]
    last = stream(b"0 0 1 1 re f", b"/Subtype/Form/BBox[0 0 9 9]")
    return assemble([b"/X Do"], b"/XObject<</X 3 0 R>>", [*forms, last])


def encrypted_pdf(text, password):
    """Revision 2 of the standard security handler."""
    owner, id = bytes(32), bytes(16)
    key = md5((password + PADDING)[:32] + owner + b"\xfc\xff\xff\xff" + id).digest()[:5]
    handler = b"<</Filter/Standard/V 1/R 2/P -4/O<%b>/U<%b>>>" % (
        owner.hex().encode(),
        rc4(key, PADDING).hex().encode(),
    )
    content = rc4(md5(key + b"\5\0\0\0\0").digest()[:10], drawing(text))
    trailer = b"/Encrypt 3 0 R/ID[<%b><%b>]" % ((id.hex().encode(),) * 2)
    return assemble([content], extra=[handler], trailer=trailer)


def rc4(key, data):
    state, j = list(range(256)), 0
    for i in range(256):
        j = (j + state[i] + key[i % len(key)]) % 256
        state[i], state[j] = state[j], state[i]
    output, j = bytearray(), 0
    for count, byte in enumerate(data, 1):
        i = count % 256
        j = (j + state[i]) % 256
        state[i], state[j] = state[j], state[i]
        output.append(byte ^ state[(state[i] + state[j]) % 256])
    return bytes(output)
