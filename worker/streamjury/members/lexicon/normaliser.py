"""Making a tweet well formed: abbreviations are expanded, and misspellings corrected."""

from collections.abc import Iterator

from streamjury.text.tokens import WORD, Tokens

_LETTERS = "abcdefghijklmnopqrstuvwxyzñ"
# A shorter word is one edit from too many others. A longer one is no slip of the finger.
_LENGTHS_CORRECTED = range(4, 21)


class Normaliser:
    """`rows` ranks the dictionary's words from the commonest.

    An abbreviation and its expansion are both tokens joined by spaces.
    """

    def __init__(self, rows: dict[str, int], abbreviations: dict[str, str]) -> None:
        self._rows = rows
        self._expansions = {tuple(short.split()): full for short, full in abbreviations.items()}
        self._longest = max(map(len, self._expansions), default=0)

    def __call__(self, tokens: Tokens, span: range) -> Iterator[str]:
        words = tuple(map(tokens.word, span))
        at = 0
        while at < len(words):
            if short := self._abbreviation(words[at : at + self._longest]):
                yield from self._expansions[short].split()
            elif words[at] in self._rows or not _may_be_misspelled(tokens, span[at]):
                yield words[at]
            else:
                yield self.correct(words[at])
            at += len(short) or 1

    def correct(self, word: str) -> str:
        """The commonest word that is one edit away, or else the word itself."""
        near = self._rows.keys() & _edits(word)
        return min(near, key=self._rows.__getitem__, default=word)

    def _abbreviation(self, words: tuple[str, ...]) -> tuple[str, ...]:
        """The longest one that these words start with."""
        while words and words not in self._expansions:
            words = words[:-1]
        return words


def _may_be_misspelled(tokens: Tokens, token: int) -> bool:
    """An unknown word with a capital is more likely a name or an acronym."""
    word = tokens.as_written(token)
    return tokens.kinds[token] == WORD and len(word) in _LENGTHS_CORRECTED and word.islower()


def _edits(word: str) -> set[str]:
    """With one letter dropped, swapped with the next, changed or added."""
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    return {
        *(head + tail[1:] for head, tail in cuts),
        *(head + tail[1::-1] + tail[2:] for head, tail in cuts),
        *(
            head + new + rest
            for head, tail in cuts
            for rest in (tail, tail[1:])
            for new in _LETTERS
        ),
    }
