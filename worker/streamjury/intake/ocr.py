"""Reads the picture of a page with Tesseract."""

import os
import shutil
import subprocess
from typing import Any

from streamjury.intake.readings import Refusal

_DOTS_PER_POINT = 200 / 72
_LONGEST_SIDE = 3_500
# Tesseract finds "words" in photographs too, but is unsure of them.
_LEAST_CONFIDENCE = 60


def can_recognise() -> bool:
    return shutil.which("tesseract") is not None


def recognise(page: Any, languages: str) -> str:
    scale = min(_DOTS_PER_POINT, _LONGEST_SIDE / max(page.get_size()))
    bitmap = page.render(scale=scale, grayscale=True)
    picture = b"P5 %d %d 255\n" % (bitmap.stride, bitmap.height) + bytes(bitmap.buffer)
    bitmap.close()
    done = subprocess.run(
        ["tesseract", "stdin", "stdout", "-l", languages, "-c", "tessedit_create_tsv=1"],
        input=picture,
        capture_output=True,
        # Its threads spin, which makes it slower on a busy machine.
        env=os.environ | {"OMP_THREAD_LIMIT": "1"},
    )
    if done.returncode:
        said = " ".join(done.stderr.decode(errors="replace").split())[-300:]
        raise Refusal(
            "scanned",
            f"The PDF needs OCR, and Tesseract failed: {said} "
            f"Check that it has the languages {languages!r}.",
        )
    rows = (line.split("\t") for line in done.stdout.decode(errors="replace").split("\n")[1:])
    words = (row[11] for row in rows if len(row) == 12 and float(row[10]) >= _LEAST_CONFIDENCE)
    return " ".join(word for word in words if any(map(str.isalnum, word)))
