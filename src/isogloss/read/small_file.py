"""A small file of the user's own that need not be a table, such as a list of keywords."""

from pathlib import Path

from isogloss.errors import IsoglossError
from isogloss.read.files.decoding import utf8_blocks
from isogloss.read.files.paths import InputPath
from isogloss.read.files.unpack import documents
from isogloss.read.layouts import OLD_WORKBOOK
from isogloss.read.layouts.workbook import sheets
from isogloss.read.limits import UnreadableError


def small_file_content(path: Path, limit: int) -> str | list[list[tuple[str, ...]]]:
    """Return the file's text, or the rows of each sheet of a workbook. `limit` is in bytes."""
    too_large = UnreadableError(f"is larger than the limit of {limit:,} bytes. Check the path.")
    try:
        if path.stat().st_size > limit:
            raise too_large
        for document in documents(InputPath(path, named=True), lambda _: None):
            stream, text = document.stream, b""
            if document.is_workbook or stream.head.startswith(OLD_WORKBOOK):
                return [sheet.fill_null("").rows() for sheet in sheets(stream)]
            for block in utf8_blocks(stream, None):
                if len(text := text + block) > limit:
                    raise too_large
            return text.decode(errors="replace")
    except OSError as error:
        raise IsoglossError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None
    except UnreadableError as error:
        raise IsoglossError(f"{path}: {error}") from None
    return ""
