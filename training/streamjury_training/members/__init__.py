"""How each member is fitted. A module is imported only when its member is trained."""

from pkgutil import resolve_name

from streamjury_training.members.fitter import Fitter

FITTERS = {
    "ngram": "streamjury_training.members.ngram:NgramFitter",
    "centroid": "streamjury_training.members.centroid:CentroidFitter",
    "static": "streamjury_training.members.static:StaticFitter",
    "encoder": "streamjury_training.members.encoder:EncoderFitter",
}


def fitter_class(name: str) -> type[Fitter]:
    return resolve_name(FITTERS[name])
