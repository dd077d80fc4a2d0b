"""Find, fetch and open the pretrained transformer under the adapters."""

import shutil
import sys
from pathlib import Path
from typing import Any

from ..errors import TemporalError
from ..home import home_folder

_FILES = ["config.json", "tokenizer*.json", "vocab.*", "merges.txt", "model.safetensors"]


def _is_whole(folder: Path) -> bool:
    names = ("config.json", "tokenizer.json", "model.safetensors")
    return all((folder / name).is_file() for name in names)


def find_base_model(name: str, revision: str | None) -> Path:
    """Return the model's folder: `name` itself, a copy in the home folder, or the hub's cache.

    The network is used only if there is no whole copy on disk.
    """
    from huggingface_hub import snapshot_download

    by_hand = home_folder() / Path(name).name
    for folder in (Path(name), by_hand):
        if _is_whole(folder):
            return folder
    reason: object = "its files are incomplete"
    for offline in (True, False):
        if not offline:
            print(f"Fetching {name} from huggingface.co (first use only).", file=sys.stderr)
        try:
            found = snapshot_download(
                name, revision=revision, allow_patterns=_FILES, local_files_only=offline
            )
        except Exception as error:  # The hub client's errors share no base class.
            reason = error
        else:
            if _is_whole(Path(str(found))):
                return Path(str(found))
    raise TemporalError(
        f"Could not get the encoder {name} ({reason}). Download config.json, tokenizer.json and "
        f"model.safetensors from https://huggingface.co/{name}/tree/{revision or 'main'} "
        f"and put them in {by_hand}."
    )


def copy_base_model(folder: Path, target: Path) -> None:
    if folder.resolve() != target.resolve():
        target.mkdir(exist_ok=True)
        for path in (path for pattern in _FILES for path in folder.glob(pattern)):
            shutil.copyfile(path, target / path.name)


def map_weights(folder: Path, prefix: str) -> dict[str, Any]:
    """Return the file's tensors by their names in the model. They take no memory until read."""
    from safetensors.torch import load_file

    weights = load_file(folder / "model.safetensors")
    return {name.removeprefix(f"{prefix}."): weight for name, weight in weights.items()}


def load_base_model(folder: Path) -> tuple[Any, Any]:
    """Return a BERT-style transformer, without its pooler, and its tokenizer."""
    from transformers import AutoModel, AutoTokenizer
    from transformers.utils import logging

    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()  # It would warn that the masked-word head goes unused.
    logging.disable_progress_bar()
    try:
        transformer = AutoModel.from_pretrained(
            folder,
            add_pooling_layer=False,
            use_safetensors=True,
            dtype="float32",
            # Dropout on attention would rule out torch's fused attention on a CPU.
            attention_probs_dropout_prob=0.0,
        )
        return transformer, AutoTokenizer.from_pretrained(folder)
    except Exception as error:  # Nor do the errors of the libraries that read these files.
        raise TemporalError(
            f"The encoder in {folder} cannot be read ({error}). It must be a BERT or RoBERTa "
            "model. If it is one, delete the folder and fetch it again."
        ) from error
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()
