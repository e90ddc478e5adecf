"""Topics as a model folder."""

from dataclasses import asdict, replace

import polars as pl

from isogloss.model_folder import ModelFolder
from isogloss.output import StrPath
from isogloss.tasks.topics.keywords import KeywordLayer
from isogloss.tasks.topics.layers import Layer, LearnedLayer
from isogloss.tasks.topics.naming import Topic
from isogloss.tasks.topics.new_themes import ThemeLayer
from isogloss.tasks.topics.topics import TopicModel
from isogloss.tasks.topics.vocabulary import Arrays
from isogloss.tasks.topics.word_choice import WordChoice
from isogloss.text.tokens import tokenize

_KINDS: dict[str, type[Layer]] = {
    "keywords": KeywordLayer,
    "learned": LearnedLayer,
    "themes": ThemeLayer,
}
_CARD = """# Topics

An isogloss model of {count} topics, by the method `{method}`. Apply it with `topics --model` or
`analyze --topic-model`. Its ids never change: themes that it lacks get the next ones.

It holds no post and no author, and no word that fewer than 10 authors used, apart from the keywords
and words to ignore that its maker typed. It knows the words of one collection at one time.

```
{topics}
```
"""


def save_topics(model: TopicModel, folder: StrPath) -> None:
    kinds, layers = {kind: name for name, kind in _KINDS.items()}, []
    arrays: Arrays = {}
    for number, layer in enumerate(model.layers):
        own_settings, own_arrays = layer.saved()
        layers.append({"kind": kinds[type(layer)]} | own_settings)
        arrays |= {f"{number}.{key}": array for key, array in own_arrays.items()}
    topics = list(map(asdict, model.topics))
    settings = {"topics": topics, "word_choice": asdict(model.choice), "layers": layers}
    listed = "\n".join(f"{number:3} {topic.name}" for number, topic in enumerate(model.topics))
    card = _CARD.format(count=len(topics), method=model.method, topics=listed)
    ModelFolder("topics", model.method, settings, arrays).save(folder, card)


def load_topics(folder: StrPath) -> TopicModel:
    saved = ModelFolder.load(folder, "topics")
    with saved.restoring():
        layers = tuple(
            _KINDS[settings["kind"]].restored(settings, saved.part(str(number)))
            for number, settings in enumerate(saved.settings["layers"])
        )
        topics = [Topic(**topic) for topic in saved.settings["topics"]]
        if sum(layer.size for layer in layers) != len(topics):
            raise ValueError("topics are missing")
        topics = [t if t.origin == "keywords" else replace(t, origin="saved") for t in topics]
        choice = saved.settings["word_choice"]
        choice |= {name: tuple(choice[name]) for name in ("ignore", "searched")}
        model = TopicModel(WordChoice(**choice), layers, tuple(topics))
        # A trial, so that whatever the model lacks is known before the posts are read.
        model.assign(tokenize(pl.Series([" ".join(topic.words) for topic in topics])))
    return model
