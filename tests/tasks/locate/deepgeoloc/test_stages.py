import tarfile

import numpy as np
import polars as pl
import pytest
import torch

from isogloss import IsoglossError
from isogloss.nn.skip_gram import Subwords
from isogloss.tasks.locate.deepgeoloc.embedding import Embedding
from isogloss.tasks.locate.deepgeoloc.network import Network
from isogloss.tasks.locate.deepgeoloc.reading import Reading
from isogloss.tasks.locate.deepgeoloc.recipe import Recipe
from isogloss.tasks.locate.deepgeoloc.senses import SenseCorpus
from isogloss.tasks.locate.deepgeoloc.stages import Stages
from isogloss.tasks.locate.deepgeoloc.vote import Vote
from isogloss.tasks.locate.wording import Wording
from isogloss.text.tokens import hash_words, tokenize

NO_GRAMS = np.empty(0, np.int64)


class Tens:
    def vectors(self, spellings):
        return np.full((len(spellings), 1), 10, np.float32)


def test_a_vector_comes_from_the_row_the_grams_and_the_speller():
    subwords = Subwords(3, 3, 10_000)
    grams = subwords.count(["ab"]).indices  # <ab and ab>
    table = np.array([[8], [2], [2]], np.float32)
    words = ["ab", "abc", "xyz"]
    lexicon = pl.DataFrame({"hash": hash_words(words), "spelling": words})
    plain = Embedding(hash_words(["ab"]), grams, table, 1, subwords)
    assert plain.vectors(lexicon)[:, 0] == pytest.approx([4, 2, 0])
    spelled = Embedding(hash_words(["ab"]), grams, table, 1, subwords, Tens())
    assert spelled.vectors(lexicon)[:, 0] == pytest.approx([4, 6, 10])


def reading(texts, rarity=None, **settings):
    wording = Wording.of_tokens(tokenize(pl.Series(texts)))
    words = Embedding(hash_words(["a", "b"]), NO_GRAMS, np.eye(2, dtype=np.float32), 2)
    stages = Stages(words, None, rarity)
    torch.manual_seed(0)
    network = Network(stages, 3, Recipe(**settings)).eval()
    return Reading(network, wording, stages.inputs(wording), 100, mixed=False)


def test_tfidf_weights_the_mean_and_ignores_unseen_words():
    read = reading(["a a b new", "new"], np.array([1, 6], np.float32), attention=False)
    assert read.states(np.arange(2)) == pytest.approx(np.array([[0.25, 0.75], [0, 0]]))


def test_attention_sums_to_one_and_padding_changes_nothing():
    read = reading(["a b a", "b a b b a a b a b"], width=4, max_words=4)
    assert read.attention(np.arange(2)).sum(axis=1) == pytest.approx([1, 1])
    together = read.scores(np.arange(2))[0]
    assert read.scores(np.arange(1))[0] == pytest.approx(together, abs=1e-6)


def test_a_vote_adds_what_posts_say_beyond_the_usual():
    vote = Vote([0.2, 0.8], [0.5, 0.5], strength=1, power=0, doubt=0)
    posts = np.log(np.array([[0.75, 0.25], [0.75, 0.25], [0.5, 0.5]], np.float32))
    odds = np.exp(vote.scores(posts, np.array([0, 0, 1]), 3) @ [1, -1])
    assert odds == pytest.approx([9 / 4, 1 / 4, 1 / 4], rel=1e-5)


def test_tags_point_at_their_words_and_only_masc_is_held_out(sense_folder):
    corpus = SenseCorpus.read(sense_folder)
    sentences, tags = corpus.sentences, corpus.tags
    at = sentences.offsets[tags["sentence"]] + tags["step"].to_numpy()
    spellings = sentences.lexicon["spelling"]
    assert spellings.gather(sentences.words[at]).unique().to_list() == ["bank"]
    assert ((spellings.gather(sentences.words[at - 1]) == "river") == tags["answer"]).all()
    assert corpus.held[:800].any() and not corpus.held[800:].any()
    assert corpus.uses.sum() == (~corpus.held).sum()


def test_archives_read_as_their_folders_do(sense_folder, tmp_path):
    for name in ("masc", "semcor"):
        with tarfile.open(tmp_path / f"{name}.tar.gz", "w:gz") as archive:
            archive.add(sense_folder / name, name)
    packed, unpacked = SenseCorpus.read(tmp_path), SenseCorpus.read(sense_folder)
    assert packed.tags.equals(unpacked.tags)
    assert (packed.held == unpacked.held).all()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", "<SimpleWsdDoc><word", "cannot be read"),
        ("masc.tar.gz", "not an archive", "cannot be read"),
        ("notes.txt", "hello", "holds no word with a sense"),
    ],
)
def test_other_files_are_refused(name, content, message, tmp_path):
    (tmp_path / name).write_text(content)
    with pytest.raises(IsoglossError, match=message):
        SenseCorpus.read(tmp_path)
