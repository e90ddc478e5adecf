"""The table of methods."""

from isogloss.methods import load_method
from isogloss.tasks.locate.locator import Locator

METHODS = {
    "fused": "isogloss.tasks.locate.fused:FusedLocator",
    "gcn": "isogloss.tasks.locate.paper.gcn:GcnLocator",
    "dcca": "isogloss.tasks.locate.paper.dcca:DccaLocator",
    "featconcat": "isogloss.tasks.locate.paper.featconcat:FeatConcatLocator",
    "propagation": "isogloss.tasks.locate.paper.propagation:PropagationLocator",
    "mlp": "isogloss.tasks.locate.paper.mlp:MlpLocator",
    "deepgeoloc": "isogloss.tasks.locate.deepgeoloc.locator:DeepGeolocLocator",
    "fused-deepgeoloc": "isogloss.tasks.locate.deepgeoloc.signal:FusedDeepGeolocLocator",
    "kl-grid": "isogloss.tasks.locate.baselines.divergence:GridLocator",
    "kl-tree": "isogloss.tasks.locate.baselines.divergence:TreeLocator",
    "roller": "isogloss.tasks.locate.baselines.divergence:RollerLocator",
    "geotopics": "isogloss.tasks.locate.baselines.eisenstein:GeographicTopicLocator",
}


def method_class(name: str) -> type[Locator]:
    return load_method(name, METHODS)  # type: ignore[no-any-return]
