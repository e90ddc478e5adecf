import gzip

import numpy as np
import pytest

pytest.importorskip("torch")

import torch

from isogloss import IsoglossError
from isogloss.nn.vocabulary import Sequences
from isogloss.nn.word_vectors import WordVectors, cbow, read_word2vec
from isogloss.text.tokens import hash_words, tokenize

ROWS = {"Rain": [1, 0.5], "rain": [9, 9], "new-york": [8, 8], "@rain": [7, 7], "مطر": [-2, 0]}
LINES = "".join(f"{word} {x} {y}\n" for word, (x, y) in ROWS.items())
BINARY = b"5 2\n" + b"".join(f"{w} ".encode() + np.float32(v).tobytes() for w, v in ROWS.items())
FILES = {
    "plain.vec": f"5 2\n{LINES}".encode(),
    "windows.txt": f"5 2\n{LINES}".replace("\n", " \r\n").encode("utf-8-sig"),
    "glove.txt": LINES.encode(),
    "glove-and-blank-line.txt": f"{LINES}\n".encode(),
    "binary.bin": BINARY,
    "binary.w2v.gz": gzip.compress(BINARY),
}


@pytest.mark.parametrize("name", FILES)
def test_each_layout_gives_the_first_spelling_of_each_single_word(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    hashes, vectors = read_word2vec(tmp_path / name, 100, tokenize)
    assert hashes.tolist() == hash_words(["rain", "مطر"]).tolist()
    assert vectors.tolist() == [[1, 0.5], [-2, 0]]


@pytest.mark.parametrize("content", [b"", b"text,label\na b,c\n", BINARY[:-9], b"a nan 1\n"])
def test_other_files_are_named(tmp_path, content):
    (tmp_path / "bad").write_bytes(content)
    with pytest.raises(IsoglossError, match="bad: cannot be read as word vectors"):
        read_word2vec(tmp_path / "bad", 100, tokenize)


def test_cbow_puts_words_of_like_company_together():
    sides = np.arange(3000).repeat(6) % 2
    words = 2 + 20 * sides + np.random.default_rng(0).integers(20, size=len(sides))
    numbers, vectors = cbow(Sequences(words, np.arange(0, len(words) + 1, 6)), 8, seed=0)
    same_side = (numbers < 22)[:, None] == (numbers < 22)
    assert ((vectors @ vectors.T > 0) == same_side).all()


def test_fixed_words_are_looked_up_and_not_trained():
    layer = WordVectors(learned=3, width=2, fixed=1)
    layer.start_from(np.array([3, 2]), np.float32([[1, -1], [-1, 1]]))
    found = layer(torch.tensor([2, 3]))
    found.sum().backward()
    assert found.flatten().tolist() == pytest.approx([-0.3, 0.3, 0.3, -0.3])
    assert layer.learned.grad.tolist() == [[0, 0], [0, 0], [1, 1]]
    assert layer.fixed.grad is None
