"""Bytes in any usual encoding to UTF-8."""

import codecs
import re
from collections.abc import Iterator

from isogloss.read.files.stream import Stream
from isogloss.read.limits import UnreadableError

# A short file gives the detector too little to choose well among more than these.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1256", "cp1251"),
)
_WORD = re.compile(rb"[A-Za-z\x80-\xff]+")


def utf8_blocks(stream: Stream, encoding: str | None) -> Iterator[bytes]:
    """Yield the stream as UTF-8. Parsers replace any stray byte that is left with U+FFFD."""
    decoder = None
    while block := stream.read():
        if not encoding and (not block.isascii() or b"\0" in stream.head[:4]):
            encoding = _detect(block)
        if encoding and encoding != "utf-8":
            decoder = decoder or codecs.getincrementaldecoder(encoding)("replace")
            block = decoder.decode(block).encode(errors="replace")
        yield block.removeprefix(codecs.BOM_UTF8)


def _detect(block: bytes) -> str:
    # The detector gives up UTF-8 at the first bad byte, so one damaged post would garble them all.
    intact = block.decode(errors="ignore")
    is_wide = b"\0" in block
    if not is_wide and len(intact.encode()) - len(intact) >= len(block) - len(intact.encode()):
        return "utf-8"
    import chardet  # slow to import, and UTF-8 does not need it

    # Plain ASCII words are the same in every code page, and would outvote the few that tell.
    telling = block if is_wide else b" ".join(w for w in _WORD.findall(block) if not w.isascii())
    found = chardet.detect(telling, include_encodings=_ENCODINGS, max_bytes=len(block))["encoding"]
    if found is None:
        raise UnreadableError("not text, a workbook or Parquet. Give a table or an export.")
    return codecs.lookup(found).name
