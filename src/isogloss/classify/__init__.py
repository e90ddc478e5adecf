"""Text classifiers: one interface, one file per method."""

from typing import Any

from isogloss.methods import load_method
from isogloss.model_folder import ModelFolder

DEFAULT_METHOD = "linear"
METHODS = {
    "linear": "isogloss.classify.linear:LinearClassifier",
}


def restore(saved: ModelFolder) -> Any:
    return load_method(saved.method, METHODS, "The model's method").from_folder(saved)
