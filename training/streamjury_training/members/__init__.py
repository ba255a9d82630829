"""How each member is fitted. A module is imported only when its member is trained."""

from collections.abc import Iterable

from streamjury.errors import SettingsError
from streamjury.members.registry import Registry
from streamjury_training.members.fitter import Fitter

FITTERS = {
    "ngram": "streamjury_training.members.ngram:NgramFitter",
    "centroid": "streamjury_training.members.centroid:CentroidFitter",
    "bayes": "streamjury_training.members.bayes:BayesFitter",
    "graph-skipgram": "streamjury_training.members.graph_skipgram:GraphSkipgramFitter",
    "lexicon": "streamjury_training.members.lexicon:LexiconFitter",
    "static": "streamjury_training.members.static:StaticFitter",
    "dnn": "streamjury_training.members.dnn:DnnFitter",
    "rcnn": "streamjury_training.members.rcnn:RcnnFitter",
    "bilstm": "streamjury_training.members.bilstm:BilstmFitter",
    "encoder": "streamjury_training.members.encoder:EncoderFitter",
}

_registry = Registry[Fitter]("streamjury.fitters", FITTERS, Fitter)
fitter_class = _registry.load


def check_members(names: Iterable[str]) -> None:
    for name in names:
        if name not in FITTERS and name not in (known := _registry.names()):
            raise SettingsError(f"there is no member {name!r}; choose from {', '.join(known)}")
