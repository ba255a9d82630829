"""`encoder`: a small pretrained transformer, as int8 ONNX."""

import numpy as np
from tokenizers import Tokenizer, Truncation

from streamjury.kernels import Array
from streamjury.members.member import Member, Parts
from streamjury.members.onnx_runtime import GRAPH, open_graph
from streamjury.text.idioms import gloss
from streamjury.text.sampling import sample
from streamjury.text.tokens import EMOTICON, FIELD, STYLE, Tokens

PIECES = "tokenizer.json"


class Pieces:
    """Turns our tokens into the word pieces of a pretrained encoder."""

    def __init__(self, definition: bytes, limit: int, words_only: bool = False) -> None:
        self._tokenizer = Tokenizer.from_str(definition.decode()).compile()
        self._limit, self._words_only = limit, words_only

    def of_text(self, text: str) -> Array:
        encoding = self._tokenizer.encode(
            text, padding=None, truncation=Truncation(self._limit), encode_special_tokens=True
        )
        return np.array(encoding.ids, np.int32)

    def of_tokens(self, tokens: Tokens) -> list[Array]:
        if self._words_only:
            tokens = tokens.keep(tokens.kinds <= EMOTICON)
        tokens = sample(tokens, self._limit * 3 // 4)  # a word is often more than one piece
        return [self.of_text(self._spelled_out(tokens, text)) for text in range(tokens.size)]

    def _spelled_out(self, tokens: Tokens, text: int) -> str:
        """Hashtags come split and emoji named, which the encoder's own tokeniser cannot do."""
        words = [
            gloss(tokens.as_written(token))
            for token in tokens.span(text)
            if tokens.kinds[token] not in (FIELD, STYLE)
        ]
        return " ".join(words)


class Encoder(Member):
    costly = True

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self._pieces = Pieces(
            parts.files[PIECES],
            parts.settings["max_pieces"],
            parts.settings.get("words_only", False),
        )
        self._graph = open_graph(parts.files[GRAPH])

    def score(self, tokens: Tokens) -> Array:
        # One text to a call: int8 scales are set for each call, so a batch would share them.
        return np.array(
            [self._graph.run(None, {"pieces": ids})[0][0] for ids in self._pieces.of_tokens(tokens)]
        )
