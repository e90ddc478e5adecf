import pytest
from tiny_bert import save_tiny_bert
from weather_posts import CUES, FILLER


@pytest.fixture
def tiny_bert(tmp_path):
    pytest.importorskip("transformers")
    words = [*FILLER, *CUES.values()]
    return lambda labels=None: save_tiny_bert(tmp_path / "bert", words, labels=labels)
