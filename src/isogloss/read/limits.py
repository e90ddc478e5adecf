"""Limits on input, far above real use. They keep a damaged file from filling memory."""

MIB = 1 << 20

MAX_RECORD_BYTES = 64 * MIB
MAX_NESTING = 200
MAX_PACKING_LAYERS = 4
# Real exports unpack to 5 to 50 times their size. Small ones may do as they like.
MAX_EXPANSION = 500
EXPANSION_ALLOWED_BYTES = 256 * MIB
# A workbook is unpacked in memory, whole.
MAX_WORKBOOK_BYTES = 1024 * MIB
MAX_SPARSE_CELLS = 30_000_000


class UnreadableError(Exception):
    """Why a file cannot be read, and the next step. Whoever catches it adds the file's name."""


class EmptyFileError(UnreadableError):
    """Among other files, an empty one is passed over."""


class LimitError(UnreadableError):
    """A file is past a limit. This ends the run even where other faults only skip the file."""


def check_record_size(size: int, line: int) -> None:
    if size > MAX_RECORD_BYTES:
        raise LimitError(
            f"line {line} starts a record longer than the limit of {MAX_RECORD_BYTES // MIB} MiB. "
            "Save the file with one post a line."
        )


def check_expansion(unpacked: int, packed: int) -> None:
    if unpacked > max(EXPANSION_ALLOWED_BYTES, MAX_EXPANSION * packed):
        raise LimitError(
            f"its decompressed size passes the limit of {MAX_EXPANSION} times its own. "
            "If you trust the file, decompress it first."
        )
