"""Finding a pretrained encoder, on Hugging Face or in a folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson
from huggingface_hub import snapshot_download
from huggingface_hub.utils import disable_progress_bars
from safetensors import safe_open
from tokenizers import Tokenizer

from streamjury.errors import DataError
from streamjury.members.encoder import PIECES
from streamjury_training.corpus import Corpus
from streamjury_training.members.fitter import NotAtHand

# Documents are several times as long as tweets, so they get half the layers.
ENGLISH = {
    "tweets": "sentence-transformers/all-MiniLM-L12-v2",
    "documents": "sentence-transformers/all-MiniLM-L6-v2",
}
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WEIGHTS = "model.safetensors"
_FILES = ["config.json", PIECES, WEIGHTS]


@dataclass(frozen=True)
class Pretrained:
    name: str
    folder: Path
    config: dict[str, Any]

    @property
    def pieces(self) -> bytes:
        return (self.folder / PIECES).read_bytes()

    @property
    def identity(self) -> str:
        """Changes when the weights do."""
        weights = (self.folder / WEIGHTS).resolve()
        return f"{weights} {weights.stat().st_size} {weights.stat().st_mtime_ns}"


def find_encoder(corpus: Corpus) -> Pretrained:
    """Training may go on without the default encoder, but not without one that the user names."""
    default = ENGLISH[corpus.recipe.kind] if corpus.lang == "en" else MULTILINGUAL
    try:
        return open_encoder(corpus.recipe.encoder or default)
    except NotAtHand as lack:
        if corpus.recipe.encoder:
            raise DataError(str(lack)) from lack
        raise


def open_encoder(name: str) -> Pretrained:
    folder = Path(name) if Path(name).is_dir() else _download(name)
    if missing := [file for file in _FILES if not (folder / file).is_file()]:
        raise NotAtHand(f"the encoder {name} lacks {', '.join(missing)}; name another by --encoder")
    try:
        config = dict(orjson.loads((folder / "config.json").read_bytes()))
        Tokenizer.from_file(str(folder / PIECES))
        safe_open(folder / WEIGHTS, "numpy")
    except Exception as error:  # tokenizers raises nothing narrower
        raise NotAtHand(f"the encoder {name} is damaged ({error}); download it again") from error
    if config.get("model_type") not in ("bert", "roberta", "xlm-roberta"):
        raise NotAtHand(
            f"the encoder {name} is of type {config.get('model_type')}; "
            "name a bert, roberta or xlm-roberta model by --encoder"
        )
    return Pretrained(name, folder, config)


def _download(name: str) -> Path:
    disable_progress_bars()
    try:
        return Path(snapshot_download(name, allow_patterns=_FILES))
    except (OSError, ValueError) as error:
        raise NotAtHand(
            f"the encoder {name} is neither a folder nor to be had from Hugging Face "
            f"({type(error).__name__}); name a folder by --encoder"
        ) from error
