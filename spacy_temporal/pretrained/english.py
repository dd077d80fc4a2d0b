"""Find or fetch `en_core_web_sm`, which supplies sentences, tags, the parse and entities."""

import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import requests
import spacy
from spacy.language import Language
from spacy.util import compile_infix_regex
from tqdm import tqdm

from ..errors import TemporalError
from ..home import home_folder
from .pipe import RECOGNIZER, RULER
from .products import use_torch_products
from .stretches import ARCHITECTURE

NAME, VERSION = "en_core_web_sm", "3.8.0"
_RELEASE = f"{NAME}-{VERSION}"
_SETTINGS = {
    "components.tok2vec.model.@architectures": ARCHITECTURE,
    "components.ner.model.tok2vec.@architectures": ARCHITECTURE,
    "components.ner.factory": RECOGNIZER,
    "components.attribute_ruler.factory": RULER,
    "nlp.batch_size": 16,  # While it parses a larger batch, the encoder's threads run dry.
}
_CONDA_CLIENTS = ("micromamba", "mamba", "conda")


def _wheel_url() -> str:
    return f"{spacy.about.__download_url__}/{_RELEASE}/{_RELEASE}-py3-none-any.whl"


def _pipeline_under(folder: Path) -> Path | None:
    return next((config.parent for config in sorted(folder.rglob("config.cfg"))), None)


def _fetch_from_spacy(scratch: Path) -> None:
    """Unpack the wheel that `spacy download` would install. That needs no pip and no rights."""
    wheel = scratch / "model.whl"
    with requests.get(_wheel_url(), stream=True, timeout=(10, 60)) as response:
        response.raise_for_status()
        size = int(response.headers.get("content-length", 0)) or None
        with wheel.open("wb") as file, tqdm.wrapattr(file, "write", size, desc=NAME) as counted:
            for chunk in response.iter_content(2**16):
                counted.write(chunk)
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(scratch)


def _fetch_from_conda_forge(scratch: Path) -> None:
    client = next(filter(None, map(shutil.which, _CONDA_CLIENTS)), None)
    if client is None:
        raise OSError(f"none of {', '.join(_CONDA_CLIENTS)} is installed")
    options = ["--yes", "--no-deps", "--override-channels", "--channel", "conda-forge"]
    package = f"spacy-model-{NAME}={VERSION}"
    command = [client, "create", *options, "--prefix", str(scratch / "prefix"), package]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        raise OSError(f"{Path(client).name} failed: {done.stderr.strip()[-200:]}")


def _reason(error: Exception) -> object:
    if isinstance(error, requests.exceptions.ProxyError):
        return "the proxy refused or could not be reached; check HTTPS_PROXY"
    if isinstance(error, requests.exceptions.SSLError):
        return "the server's certificate was not accepted; check REQUESTS_CA_BUNDLE"
    return "no connection" if isinstance(error, requests.ConnectionError) else error


def find_english() -> str | Path:
    """Return the installed package's name, or a copy in the home folder, fetched if need be."""
    if spacy.util.is_package(NAME):
        return NAME
    target = home_folder() / NAME
    if found := _pipeline_under(target):
        return found
    faults = []
    for origin, fetch in (("spaCy", _fetch_from_spacy), ("conda-forge", _fetch_from_conda_forge)):
        print(f"Fetching {NAME} from {origin} (12 MB, first use only).", file=sys.stderr)
        try:
            target.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
                fetch(Path(scratch))
                if (fetched := _pipeline_under(Path(scratch))) is None:
                    raise OSError("the download holds no pipeline")
                if not (target / _RELEASE).exists():  # Another process may have been quicker.
                    fetched.rename(target / _RELEASE)
            return target / _RELEASE
        except (OSError, zipfile.BadZipFile) as error:
            faults.append(f"{origin}: {_reason(error)}")
    raise TemporalError(
        f"Could not fetch {NAME} ({'; '.join(faults)}). Download {_wheel_url()} and either "
        f"`pip install` it or unzip it into {target}."
    )


def _part_datelines(nlp: Language) -> None:
    """spaCy keeps "1836.--We" as one token, which would lose the first word of a diary's entry."""
    dash = "(?:--|\u2014)"
    infixes = [
        rf"[)_]*\._?(?={dash}\w)",
        rf"(?:(?<=\.)|(?<=\._)){dash}(?=\w)",
        *(nlp.Defaults.infixes or ()),
    ]
    nlp.tokenizer.infix_finditer = compile_infix_regex(infixes).finditer  # type: ignore[union-attr]


class _Lemmas(list[str]):
    """The lemmatizer would search a plain list for each new word, and cannot save a set."""

    def __init__(self, words: list[str]) -> None:
        super().__init__(words)
        self._members = frozenset(words)

    def __contains__(self, word: object) -> bool:
        return word in self._members


def load_english() -> Language:
    found = find_english()
    try:
        nlp = spacy.load(found, config=_SETTINGS)
    except Exception as error:  # Each of its files has a reader with errors of its own.
        fix = (
            "Install it again"
            if found == NAME
            else f"Delete {home_folder() / NAME} to fetch it again"
        )
        raise TemporalError(f"{NAME} is damaged ({error!r:.200}). {fix}.") from error
    _part_datelines(nlp)
    use_torch_products(nlp.get_pipe("parser").model)  # type: ignore[attr-defined]
    index = nlp.get_pipe("lemmatizer").lookups.get_table("lemma_index")  # type: ignore[attr-defined]
    index.update({tag: _Lemmas(words) for tag, words in index.items()})
    nlp.add_pipe("paragraph_breaks", first=True)
    return nlp
