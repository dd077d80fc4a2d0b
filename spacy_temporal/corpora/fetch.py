"""Fetch pinned corpora from their repositories or from archives, and verify their contents."""

import hashlib
import json
import os
import shutil
import subprocess
import tarfile
import tempfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from ..errors import TemporalError


@dataclass(frozen=True)
class Source:
    """The files that match `paths` at one commit. `sha256` covers their names and contents."""

    name: str
    repository: str
    commit: str
    paths: list[str]
    sha256: str

    def files(self, root: Path) -> list[Path]:
        found = {path for pattern in self.paths for path in root.glob(pattern)}
        return sorted(found, key=Path.as_posix)

    def digest(self, root: Path) -> str:
        digest = hashlib.sha256()
        for path in self.files(root):
            digest.update(path.relative_to(root).as_posix().encode() + b"\0")
            digest.update(hashlib.sha256(path.read_bytes()).digest())
        return digest.hexdigest()

    def verify(self, root: Path, origin: object) -> None:
        if missing := [pattern for pattern in self.paths if not any(root.glob(pattern))]:
            fault = f"lacks {missing[0]}"
        elif self.digest(root) != self.sha256:
            fault = "has a missing, extra or changed file (its digest is wrong)"
        else:
            return
        raise TemporalError(
            f"The corpus {self.name} in {origin} {fault}. Fetch it again, from an unchanged "
            f"copy of {self.repository} at {self.commit}."
        )


def read_sources(path: Path) -> dict[str, Source]:
    try:
        entries = json.loads(path.read_text(encoding="utf-8"))
        return {name: Source(name, **entry) for name, entry in entries.items()}
    except (OSError, ValueError, TypeError) as error:
        raise TemporalError(
            f"Cannot read the list of corpora in {path} ({error}). Run this from a clone of "
            "the project, or give --sources a file like its assets/corpora.json."
        ) from error


def fetch(source: Source, folder: Path, archives: Path | None) -> bool:
    """Make `folder / source.name` a verified copy. Return False if it was one already."""
    target = folder / source.name
    if source.digest(target) == source.sha256:
        return False
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        staged = Path(scratch) / source.name
        staged.mkdir()
        if archives:
            archive = _find_archive(archives, f"{source.name}.tar.gz")
            _unpack(archive, staged)
            source.verify(staged, archive)
        else:
            _check_out(source, staged)
            source.verify(staged, source.repository)
        shutil.rmtree(target, ignore_errors=True)
        staged.rename(target)
    return True


def _find_archive(archives: Path, name: str) -> Path:
    """Look in the folder, and in a folder `books` within it or beside it."""
    paths = [archives / name, archives / "books" / name, archives.parent / "books" / name]
    return next((path for path in paths if path.is_file()), paths[0])


def _unpack(archive: Path, target: Path) -> None:
    if not archive.is_file():
        raise TemporalError(
            f"{archive} is missing. Put it there, or name no folder of archives, to fetch the "
            "corpus from its repository."
        )
    try:
        with tarfile.open(archive) as tar:
            tar.extractall(target, filter="data")
    except (tarfile.TarError, EOFError, OSError, zlib.error) as error:
        raise TemporalError(f"{archive} is damaged ({error}). Get a new copy of it.") from error


def _check_out(source: Source, target: Path) -> None:
    steps = [
        ["init", "--quiet"],
        ["remote", "add", "origin", source.repository],
        ["sparse-checkout", "set", "--no-cone", *(f"/{pattern}" for pattern in source.paths)],
        ["fetch", "--quiet", "--depth=1", "--filter=blob:none", "origin", source.commit],
        ["-c", "core.autocrlf=false", "-c", "core.eol=lf", "checkout", "--quiet", source.commit],
    ]
    environment = {**os.environ, "GIT_TERMINAL_PROMPT": "0"}
    try:
        for step in steps:
            subprocess.run(
                ["git", *step], cwd=target, env=environment, check=True, capture_output=True
            )
    except (OSError, subprocess.CalledProcessError) as error:
        reason = getattr(error, "stderr", b"").decode(errors="replace").strip() or error
        raise TemporalError(
            f"Could not fetch {source.name} from {source.repository} with git ({reason}). Check "
            f"the network, or name a folder that holds {source.name}.tar.gz with --archives "
            "(or: spacy project run fetch . --vars.archives FOLDER)."
        ) from error
    # Its files are read-only, which on Windows stops rmtree but not a TemporaryDirectory.
    (target / ".git").rename(target.with_name(".git"))
