import json
import subprocess

import pytest
from support import corpora
from support.running import invoke

from spacy_temporal import TemporalError


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    done = subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, stdout=-1)
    return done.stdout.decode().strip()


@pytest.fixture
def origin(tmp_path):
    """A repository whose pinned commit is not its last, and an archive of that commit."""
    folder = tmp_path / "news"
    corpora.write(folder / "data/a.txt", "pinned\n")
    corpora.pack(folder, tmp_path / "archives")
    entry = corpora.describe(folder, folder.as_uri())
    corpora.write(folder / "unwanted.txt", "large")
    git(folder, "init", "--quiet")
    for text in ("pinned\n", "later\n"):
        corpora.write(folder / "data/a.txt", text)
        git(folder, "add", ".")
        git(folder, "commit", "--quiet", "-m", text)
    entry["commit"] = git(folder, "rev-parse", "HEAD~1")
    corpora.write(tmp_path / "sources.json", json.dumps({"news": entry}))
    return tmp_path


def fetch(origin, *options):
    invoke("fetch", "--sources", origin / "sources.json", "--raw", origin / "raw", *options)
    files = (path for path in (origin / "raw/news").rglob("*") if path.is_file())
    return {path.name: path.read_text() for path in files}


def test_the_pinned_commit_is_fetched_from_a_repository(origin):
    assert fetch(origin) == {"a.txt": "pinned\n"}


def test_an_archive_gives_the_same_files(origin):
    assert fetch(origin, "--archives", origin / "archives") == {"a.txt": "pinned\n"}


def test_a_changed_copy_is_fetched_again(origin):
    fetch(origin)
    corpora.write(origin / "raw/news/data/a.txt", "edited")
    assert fetch(origin) == {"a.txt": "pinned\n"}


def test_a_missing_archive_is_named(origin):
    with pytest.raises(TemporalError, match=r"news\.tar\.gz is missing"):
        fetch(origin, "--archives", origin)


def test_a_cut_archive_is_refused(origin):
    archive = origin / "archives/news.tar.gz"
    archive.write_bytes(archive.read_bytes()[:60])
    with pytest.raises(TemporalError, match="is damaged"):
        fetch(origin, "--archives", archive.parent)


def test_other_contents_are_refused_and_not_kept(origin):
    corpora.pack(origin / "news", origin / "archives")
    with pytest.raises(TemporalError, match="digest is wrong"):
        fetch(origin, "--archives", origin / "archives")
    assert not list((origin / "raw").iterdir())


def test_a_lost_repository_points_to_archives(origin):
    (origin / "news").rename(origin / "moved")
    with pytest.raises(TemporalError, match="--archives"):
        fetch(origin)


@pytest.mark.parametrize("named", [".", "corpora"])
def test_an_archive_is_found_in_a_folder_of_books(origin, named):
    (origin / "corpora").mkdir()
    (origin / "archives").rename(origin / "books")
    assert fetch(origin, "--archives", origin / named) == {"a.txt": "pinned\n"}
