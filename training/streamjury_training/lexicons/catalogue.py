"""The lexicons that streamjury knows, and finding their files in a folder."""

from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from streamjury_training.corpus import Corpus
from streamjury_training.members.fitter import NotAtHand


@dataclass(frozen=True)
class Lexicon:
    """`files` are patterns for the end of a path, in lower case. The first is the usual one."""

    name: str
    files: tuple[str, ...]
    lang: str | None = None  # None where it serves any language


STOP_WORDS = Lexicon("stop words", ("stopwords/{lang}.txt", "stopwords/{language}"))
ABBREVIATIONS = Lexicon(
    "abbreviations", ("abbreviations_{lang}/abbreviations.tsv", "abbreviations_{lang}.tsv")
)
NORMALESP = Lexicon("normalesp's abbreviations", ("normalisation_dicc.txt",), "es")
ISOL_POSITIVE = Lexicon(
    "iSOL's positive words", ("isol/positive.txt", "positivas_mejorada.csv"), "es"
)
ISOL_NEGATIVE = Lexicon(
    "iSOL's negative words", ("isol/negative.txt", "negativas_mejorada.csv"), "es"
)
HU_LIU_POSITIVE = Lexicon("Hu-Liu's positive words", ("positive-words.txt",), "en")
HU_LIU_NEGATIVE = Lexicon("Hu-Liu's negative words", ("negative-words.txt",), "en")
VADER = Lexicon("VADER", ("vader_lexicon.txt",), "en")
SENTICON = Lexicon("ML-SentiCon", ("senticon.{lang}.xml",))
ELHPOLAR = Lexicon("ElhPolar", ("elhpolar_esv1.tsv", "elhpolar_es*.lex"), "es")
EMOJI_RANKING = Lexicon("the Emoji Sentiment Ranking", ("emoji_sentiment_data*.csv",))
SENTIWORDNET = Lexicon("SentiWordNet", ("*sentiwordnet_3*.txt", "*sentiwordnet_3*.tsv"))
QWORDNET = Lexicon("Q-WordNet", ("qwordnet-30*.xml", "qwordnet.tsv"))
RELATIONS = Lexicon(
    "WordNet's relations", ("wn30_relations.txt", "wnet30_rels.txt", "wnet30g_rels.txt", "wn.dat")
)
UKB_DICTIONARY = Lexicon(
    "UKB's dictionary", ("wn30_dict_en.txt", "wnet30_dict.txt", "wn30_dict.txt"), "en"
)
FREELING_SENSES = Lexicon("FreeLing's senses", ("senses30_es.txt", "es/senses30.src"), "es")
OMW_SENSES = Lexicon("the Open Multilingual Wordnet", ("wn-data-spa.tab",), "es")
MCR_SENSES = Lexicon("the Multilingual Central Repository", ("wei_spa-30_variant.tsv",), "es")

# Each need is met by any one of its lexicons.
_PAPER: dict[str, list[tuple[Lexicon, ...]]] = {
    "en": [(HU_LIU_POSITIVE,), (HU_LIU_NEGATIVE,)],
    "es": [
        (ISOL_POSITIVE,),
        (ISOL_NEGATIVE,),
        (ABBREVIATIONS, NORMALESP),
        (MCR_SENSES, OMW_SENSES, FREELING_SENSES),
    ],
}
_LANGUAGES = {"en": "english", "es": "spanish"}


class Shelf:
    """The lexicons of one language in one folder, at any depth."""

    def __init__(self, folder: Path | None, lang: str) -> None:
        self.folder, self.lang = folder, lang
        self._files = {
            path: path.absolute().as_posix().lower().removesuffix(".gz")
            for path in _files_under(folder)
        }

    @classmethod
    def of(cls, corpus: Corpus) -> "Shelf":
        return cls(corpus.recipe.lexicons, corpus.lang)

    def paths(self, lexicon: Lexicon) -> list[Path]:
        """The first file for each of its patterns."""
        matches = (
            [path for path, name in self._files.items() if _ends_with(name, pattern)]
            for pattern in self._patterns(lexicon)
        )
        return [paths[0] for paths in matches if paths]

    def demand(self, needs: Iterable[tuple[Lexicon, ...]], wanted_by: str) -> None:
        missing = [need for need in needs if not any(map(self.paths, need))]
        if missing:
            listed = "; ".join(" or ".join(map(self.describe, need)) for need in missing)
            raise NotAtHand(f"{wanted_by} needs {listed}. {self.advice()}")

    def demand_for_paper(self) -> None:
        if self.lang not in _PAPER:
            raise NotAtHand(
                f"the paper's lexicons are English and Spanish, but the data's language is "
                f"{self.lang!r}; correct it with --lang, or use --preset fast"
            )
        needs = [(STOP_WORDS,), (SENTIWORDNET,), (RELATIONS,), *_PAPER[self.lang]]
        self.demand(needs, "--preset paper")

    def describe(self, lexicon: Lexicon) -> str:
        return f"{lexicon.name} ({self._patterns(lexicon)[0]})"

    def advice(self) -> str:
        action = f"Add to {self.folder}" if self.folder else "Give --lexicons a folder with"
        return f"{action} what is missing; docs/lexicons.md says where to get it"

    def _patterns(self, lexicon: Lexicon) -> list[str]:
        if lexicon.lang not in (None, self.lang):
            return []
        language = _LANGUAGES.get(self.lang, self.lang)
        return [file.format(lang=self.lang, language=language) for file in lexicon.files]


def _files_under(folder: Path | None) -> list[Path]:
    """`rglob` alone would not enter a link to a folder. macOS leaves hidden twins of files."""
    entries = sorted(folder.iterdir()) if folder else []
    paths = [path for entry in entries for path in [entry, *sorted(entry.rglob("*"))]]
    return [path for path in paths if path.is_file() and not path.name.startswith(".")]


def _ends_with(path: str, pattern: str) -> bool:
    return fnmatch("/".join(path.split("/")[-1 - pattern.count("/") :]), pattern)
