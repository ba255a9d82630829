"""A tiny folder of English and Spanish lexicons, enough for `--preset paper`."""

from pathlib import Path

# For each synset: SentiWordNet's two scores, then its English and its Spanish lemmas.
SYNSETS = {
    "00000001-a": (0.75, 0, "good great", "bueno genial"),
    "00000002-a": (0, 0.625, "bad awful", "malo horrible"),
    "00000003-v": (0.5, 0, "love", "amar"),
    "00000004-v": (0, 0.75, "hate", "odiar"),
    "00000005-a": (0.25, 0, "sweet", "rico"),
    "00000006-a": (0, 0, "rich", "rico"),
    "00000007-n": (0, 0, "cake", "pastel"),
    "00000008-n": (0, 0, "banker", "banquero"),
    "00000009-a": (0.125, 0.5, "slow", "lento"),
    "00000010-n": (0, 0, "day", "día"),
    "00000011-n": (0, 0.5, "are", "son"),
}
RELATIONS = [(1, 3), (2, 4), (5, 7), (6, 8), (7, 10), (8, 10), (9, 10)]


def write_lexicons(folder):
    """Write the files into `folder`, and give it back as a path."""
    ids = list(SYNSETS)
    files = {
        "stopwords/en.txt": "the a is are it i this and not no".split(),  # noqa: SIM905
        "stopwords/es.txt": "el la un es son que de y no más".split(),  # noqa: SIM905
        "hu_liu/positive-words.txt": ["; a comment", "", "good", "great", "love", "excellent"],
        "hu_liu/negative-words.txt": ["; a comment", "", "bad", "awful", "hate", "terrible"],
        "isol/positive.txt": ["bueno", "buena", "genial", "amar", "excelente"],
        "isol/negative.txt": ["malo", "mala", "horrible", "odiar", "daño", "pesimo"],
        "abbreviations_es/abbreviations.tsv": ["xq\tporque", "bno\tbueno", "m.b.\tmuy buena"],
        "sentiwordnet/SentiWordNet_3.0.0.tsv": [
            f"{id[-1]}\t{id[:8]}\t{positive}\t{negative}\t{english.replace(' ', '#1 ')}#1"
            for id, (positive, negative, english, _) in SYNSETS.items()
        ],
        "mcr_es/senses30_es.txt": [f"{id} {spanish}" for id, (*_, spanish) in SYNSETS.items()],
        "ukb/wn30_relations.txt": [f"{ids[a - 1]} {ids[b - 1]}" for a, b in RELATIONS],
    }
    for name, lines in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return Path(folder)
