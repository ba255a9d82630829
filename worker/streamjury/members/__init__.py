"""How each member scores. A module is imported only when a model holds its member."""

from streamjury.members.member import Member
from streamjury.members.registry import Registry

MEMBERS = {
    "ngram": "streamjury.members.ngram:Ngram",
    "centroid": "streamjury.members.centroid:Centroid",
    "bayes": "streamjury.members.centroid:Centroid",
    "graph-skipgram": "streamjury.members.graph_skipgram:GraphSkipgram",
    "lexicon": "streamjury.members.lexicon:Lexicon",
    "static": "streamjury.members.static:Static",
    "dnn": "streamjury.members.network:Dnn",
    "rcnn": "streamjury.members.network:Recurrent",
    "bilstm": "streamjury.members.network:Recurrent",
    "encoder": "streamjury.members.encoder:Encoder",
}

member_class = Registry[Member]("streamjury.members", MEMBERS, Member).load
