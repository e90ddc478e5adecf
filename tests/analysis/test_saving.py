import pytest

import isogloss
from isogloss.synthetic import POST_COLUMNS, generate


@pytest.mark.filterwarnings("ignore::isogloss.IsoglossWarning")
def test_saving_spares_the_input_from_any_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    generate(100).select(POST_COLUMNS).write_csv("topics.csv")
    analysis = isogloss.analyze("topics.csv")
    monkeypatch.chdir(tmp_path.parent)
    with pytest.raises(isogloss.IsoglossError, match="also an input"):
        analysis.save(tmp_path)
    (tmp_path / "topics.csv").unlink()
    analysis.save(tmp_path)
    assert (tmp_path / "topics.csv").read_text().startswith("topic,")
