"""Reading the Google word sense corpora (Yuan et al. 2016), as archives or unpacked."""

import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePath
from xml.etree import ElementTree

import polars as pl

from isogloss.errors import IsoglossError

MAX_BYTES = 500_000_000  # of XML; the published corpora have 90 MB
_ARCHIVES = (".tar.gz", ".tgz", ".tar")
_FIELDS = ("text", "break_level", "lemma", "pos", "sense")
_ADVICE = "Give the folder of the Google word sense corpora, with masc and semcor in it."


def read_words(path: Path) -> pl.DataFrame:
    """Return `document`, `is_masc` and `_FIELDS` for every word, in an order that does not depend
    on how the files are packed."""
    documents = {}
    try:
        for name, content in _documents(path):
            root = ElementTree.fromstring(content)
            words = [word.attrib for word in root.iter("word")]
            table = pl.DataFrame(
                {field: [word.get(field) for word in words] for field in _FIELDS},
                dict.fromkeys(_FIELDS, pl.String),
            )
            title = root.get("name", name.stem)
            # MASC's documents are named by their paths, and SemCor's are not.
            is_masc = "/" in title or "masc" in map(str.lower, name.parent.parts[-3:])
            documents[title] = table.with_columns(document=pl.lit(title), is_masc=is_masc)
    except (OSError, EOFError, zlib.error, tarfile.TarError, ElementTree.ParseError) as error:
        raise IsoglossError(
            f"--setting senses={path}: cannot be read ({str(error)[:80]}). {_ADVICE}"
        ) from error
    if not any(table["sense"].count() for table in documents.values()):
        raise IsoglossError(f"--setting senses={path}: holds no word with a sense. {_ADVICE}")
    return pl.concat(documents[title] for title in sorted(documents))


def _documents(path: Path) -> Iterator[tuple[PurePath, bytes]]:
    room = MAX_BYTES

    def is_wanted(name: PurePath, size: int) -> bool:
        nonlocal room
        wanted = name.suffix == ".xml" and not name.name.startswith(".")
        room -= size * wanted
        if room < 0:
            raise IsoglossError(
                f"--setting senses={path}: holds over {MAX_BYTES // 10**6} MB of XML. {_ADVICE}"
            )
        return wanted

    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if file.name.endswith(_ARCHIVES) and not file.name.startswith("."):
            with tarfile.open(file) as archive:
                for member in archive:
                    name = PurePath(member.name)
                    if member.isfile() and is_wanted(name, member.size):
                        yield name, archive.extractfile(member).read()  # type: ignore[union-attr]
        elif file.is_file() and is_wanted(file, file.stat().st_size):
            yield file, file.read_bytes()
