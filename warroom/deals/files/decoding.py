"""From bytes to text."""

import re
from math import inf

from warroom.errors import SetupError

# The first that fits is taken. Left to rank them, the library reads some short UTF-8 files as Windows-1252.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_DOCUMENTS = {
    b"PK\x03\x04": "a workbook or another zip file (.xlsx, .ods, .docx)",
    b"\xd0\xcf\x11\xe0": "an Office file (.xls, .doc)",
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text (.rtf)",
}
_CONTROL = re.compile("[\x00-\x08\x0e-\x1b]")


def decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    kind = next((kind for start, kind in _DOCUMENTS.items() if data.startswith(start)), None)
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    text = str(match).rstrip("\x00\x1a")  # padding, and the end mark of DOS
    if kind or match is None or _CONTROL.search(text):
        kind = kind or "not text in UTF-8, Windows-1252, or UTF-16 with a byte order mark"
        raise SetupError(f"This file is {kind}. Save the deal as CSV or plain text.", "bad_deal_file")
    return text
