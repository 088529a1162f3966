"""From bytes to text."""

import codecs
import re

from warroom.errors import SetupError

# UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
_MARKS = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
    (codecs.BOM_UTF8,): "utf-8-sig",
}
_DOCUMENTS = {
    b"PK\x03\x04": "a workbook or another zip file (.xlsx, .ods, .docx)",
    b"\xd0\xcf\x11\xe0": "an Office file (.xls, .doc)",
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text (.rtf)",
}
_CONTROL = re.compile("[\x00-\x08\x0e-\x1b]")


def decode(data: bytes) -> str:
    for start, kind in _DOCUMENTS.items():
        if data.startswith(start):
            raise _not_text(f"This file is {kind}.")
    for encoding in _likely_encodings(data):
        try:
            text = data.decode(encoding).rstrip("\x00\x1a")  # padding, and the end mark of DOS
        except UnicodeDecodeError:
            continue
        if not _CONTROL.search(text):
            return text
    raise _not_text("This file is not text in UTF-8, UTF-16 or Windows-1252.")


def _likely_encodings(data: bytes) -> list[str]:
    for marks, encoding in _MARKS.items():
        if data.startswith(marks):
            return [encoding]
    # With no mark, UTF-16 shows in the zero half of each ASCII character.
    even, odd = data[::2].count(0), data[1::2].count(0)
    if abs(even - odd) > len(data) // 8:
        return ["utf-16-le" if odd > even else "utf-16-be"]
    return ["utf-8", "cp1252"]


def _not_text(cause: str) -> SetupError:
    return SetupError(f"{cause} Save the deal as CSV or plain text.", "bad_deal_file")
