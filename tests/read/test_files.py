import bz2
import gzip
import io
import json
import lzma
import sys
import tarfile
import zipfile

import polars as pl
import pytest
from read.made_up import lines, read_source, tweet

import isogloss
from isogloss.errors import IsoglossError
from isogloss.read.files.stream import zstd

TWEETS = lines(*map(tweet, range(3))).encode()


def zipped(content, **others):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in {"in/posts": content, "__MACOSX/._posts": b"\0\5", **others}.items():
            archive.writestr(name, member)
    return file.getvalue()


def tarred(content):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        member = tarfile.TarInfo("./posts")
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


def long_window(content):
    packer = zstd.ZstdCompressor(
        options={zstd.CompressionParameter.window_log: 31, zstd.CompressionParameter.hash_log: 10}
    )
    return packer.compress(content) + packer.flush()


def parquet():
    file = io.BytesIO()
    pl.DataFrame({"text": ["a", "b", "c"]}).write_parquet(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "pack",
    [
        *(gzip.compress, bz2.compress, lzma.compress, long_window, zipped, tarred),
        lambda content: zipped(gzip.compress(content)),
        lambda content: zstd.compress(content[:9]) + zstd.compress(content[9:]),
    ],
)
@pytest.mark.parametrize("content", [TWEETS, parquet()], ids=["json", "parquet"])
def test_packing_is_told_by_content(read, pack, content):
    assert read(pack(content)).table.equals(read(content).table)


@pytest.mark.parametrize(
    "content", [TWEETS, zipped(TWEETS), parquet()], ids=["json", "zip", "parquet"]
)
def test_standard_input(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert read_source("-").table.height == 3


def test_folders_and_globs(save, tmp_path):
    save("text\nb\n", "in [1]/b.csv")
    save(lines({"text": "a"}), "in [1]/a/deep.jsonl")
    save("# Notes\nCollected in May.\n", "in [1]/README.md")
    save(b"\0\0\1", "in [1]/.DS_Store")
    folder = read_source(tmp_path / "in [1]")
    assert (folder["text"], folder.ledger["skipped_files"]) == (["a", "b"], ["README.md"])
    assert "README.md" in folder.warnings[0]
    assert read_source(tmp_path / "**" / "*.csv")["text"] == ["b"]
    with pytest.raises(IsoglossError, match=r"\*\.tsv: no such file"):
        read_source(tmp_path / "*.tsv")


def test_an_empty_file_among_others_is_passed_over(read):
    assert read("", TWEETS).ledger["skipped_files"] == ["input0"]


@pytest.mark.parametrize(
    "content",
    [
        lines(*map(tweet, range(900))),
        json.dumps(list(map(tweet, range(900)))),
        "text\n" + "".join(f"post number {n}\n" for n in range(900)),
    ],
    ids=["lines", "array", "csv"],
)
def test_a_cut_off_gzip_keeps_its_whole_rows(read, content):
    packed = gzip.compress(content.encode())
    result = read(packed[: len(packed) // 2])
    assert result["text"] == [f"post number {n}" for n in range(result.table.height)]
    assert result.table.height > 300
    assert result.counts() == {"cut off": 1}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("I paid £5", "cp1252"), ("à bientôt", "cp1252"), ("مرحبا بكم في الرياض", "cp1256")],
)
def test_one_row_of_many_settles_the_code_page(tmp_path, text, encoding):
    rows = ["text", *["hello there my friend"] * 200, text, ""]
    (tmp_path / "posts.csv").write_bytes("\n".join(rows).encode(encoding))
    assert isogloss.convert(tmp_path / "posts.csv")["text"][-1] == text
