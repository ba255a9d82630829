"""How each member scores. A module is imported only when a model holds its member."""

from pkgutil import resolve_name

from streamjury.members.member import Member

MEMBERS = {
    "ngram": "streamjury.members.ngram:Ngram",
    "centroid": "streamjury.members.centroid:Centroid",
    "graph-skipgram": "streamjury.members.graph_skipgram:GraphSkipgram",
    "lexicon": "streamjury.members.lexicon:Lexicon",
    "static": "streamjury.members.static:Static",
    "dnn": "streamjury.members.network:Dnn",
    "rcnn": "streamjury.members.network:Recurrent",
    "bilstm": "streamjury.members.network:Recurrent",
    "encoder": "streamjury.members.encoder:Encoder",
}


def member_class(name: str) -> type[Member]:
    return resolve_name(MEMBERS[name])
