"""Working folders that outlive no run, even one that is killed."""

import errno
import os
import platform
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from isogloss.errors import IsoglossError

_LOCK = "lock"
# Made once the lock is held, and named after the machine, since not every shared disk shares locks.
_OWNED = f"owned-by-{platform.node()}"
_NEARLY_FULL_BYTES = 16 << 20

Rescue = Callable[[Path], None]


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """Give an empty folder in the system's temporary one."""
    parent = Path(tempfile.gettempdir())
    with (
        scratch_folder(parent, "isogloss-", "Set TMPDIR to another folder.") as scratch,
        naming_full_disk(parent, "Free some, or set TMPDIR to a folder on another disk."),
    ):
        yield scratch


@contextmanager
def scratch_folder(
    parent: Path, prefix: str, advice: str, rescue: Rescue = lambda _: None
) -> Iterator[Path]:
    """Give an empty folder under `parent`, after clearing those that dead runs left there.

    `rescue` is given each such folder before it goes.
    """
    from filelock import FileLock

    with ExitStack() as stack:
        try:
            parent.mkdir(parents=True, exist_ok=True)
            clear_abandoned(parent, prefix, rescue)
            holder = Path(tempfile.mkdtemp(prefix=prefix, dir=parent))
            stack.callback(shutil.rmtree, holder, ignore_errors=True)
            # The system drops a lock when its process dies, however it dies.
            stack.enter_context(FileLock(holder / _LOCK, thread_local=False))
            (holder / _OWNED).touch()
            (scratch := holder / "files").mkdir()
        except OSError as error:
            cause = "it is a file" if parent.is_file() else error.strerror
            raise IsoglossError(
                f"{parent}: cannot write in this folder ({cause}). {advice}"
            ) from error
        try:
            yield scratch
        finally:
            # If the rescue is itself cut short, the folder stays for the next run to try.
            cleanup = stack.pop_all()
            rescue(scratch)
            cleanup.close()


def clear_abandoned(parent: Path, prefix: str, rescue: Rescue) -> None:
    from filelock import FileLock

    for holder in parent.glob(f"{prefix}*"):
        # A live run's lock times out, and another user's folder is not ours to open.
        with suppress(OSError):
            if (holder / _OWNED).exists() and not holder.is_symlink():
                with FileLock(holder / _LOCK, timeout=0):
                    rescue(holder / "files")
                shutil.rmtree(holder, ignore_errors=True)


@contextmanager
def naming_full_disk(folder: Path, advice: str) -> Iterator[None]:
    """Say so if the block fails because the disk that holds `folder` is full."""
    try:
        yield
    except Exception as error:
        if isinstance(error, IsoglossError):
            raise
        # polars and safetensors give the cause only in their own errors' text.
        for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            if os.strerror(code) in str(error) and (code != errno.ENOSPC or _is_full(folder)):
                raise IsoglossError(
                    f"{folder}: ran out of space ({os.strerror(code)}). {advice}"
                ) from error
        raise


def _is_full(folder: Path) -> bool:
    return shutil.disk_usage(folder).free < _NEARLY_FULL_BYTES
