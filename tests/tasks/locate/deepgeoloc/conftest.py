import numpy as np
import pytest

pytest.importorskip("torch")
pytest.importorskip("gensim")


def sentence(random):
    """ "bank" is a shore after "river", and more often a lender, after "money"."""
    sense = "river" if random.random() < 0.3 else "money"
    return (
        f'<word text="w{random.integers(60)}x" break_level="SENTENCE_BREAK"/>'
        f'<word text="{sense}" break_level="SPACE_BREAK"/>'
        '<word text="," break_level="NO_BREAK"/>'
        f'<word text="bank" lemma="bank" pos="NOUN" sense="{sense}" break_level="SPACE_BREAK"/>'
    )


@pytest.fixture(scope="session")
def sense_folder(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("senses"), np.random.default_rng(0)
    for corpus, prefix in (("semcor", "br-"), ("masc", "/written/")):
        (folder / corpus).mkdir()
        for number in range(20):
            words = "\n".join(sentence(random) for _ in range(40))
            text = f'<SimpleWsdDoc name="{prefix}{number}">{words}</SimpleWsdDoc>'
            (folder / corpus / f"{number}.xml").write_text(text)
    return folder
