"""`lexicon`: what sentiment lexicons say of a text's words."""

from streamjury.kernels import Array
from streamjury.members.lexicon.rules import Rules
from streamjury.members.lexicon.table import Table
from streamjury.members.member import Member, Parts
from streamjury.text.tokens import Tokens


class Lexicon(Member):
    """The paper's rules in a model of that preset, and a fitted table in any other."""

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self.form = Rules(parts) if "bands" in parts.settings else Table(parts)
        self.compiled = self.form.compiled

    def score(self, tokens: Tokens) -> Array:
        return self.form.score(tokens)
