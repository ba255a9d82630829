"""How each member is fitted. A module is imported only when its member is trained."""

from pkgutil import resolve_name

from streamjury_training.members.fitter import Fitter

FITTERS = {
    "ngram": "streamjury_training.members.ngram:NgramFitter",
    "centroid": "streamjury_training.members.centroid:CentroidFitter",
    "graph-skipgram": "streamjury_training.members.graph_skipgram:GraphSkipgramFitter",
    "lexicon": "streamjury_training.members.lexicon:LexiconFitter",
    "static": "streamjury_training.members.static:StaticFitter",
    "dnn": "streamjury_training.members.dnn:DnnFitter",
    "rcnn": "streamjury_training.members.rcnn:RcnnFitter",
    "bilstm": "streamjury_training.members.bilstm:BilstmFitter",
    "encoder": "streamjury_training.members.encoder:EncoderFitter",
}


def fitter_class(name: str) -> type[Fitter]:
    return resolve_name(FITTERS[name])
