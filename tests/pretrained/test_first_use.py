"""Fetching, against a local server and stand-ins."""

import functools
import http.server
import shutil
import threading

import huggingface_hub
import pytest
import spacy
from support import tiny

from spacy_temporal import TemporalError
from spacy_temporal.pretrained import english

RELEASE = f"{english.NAME}-{english.VERSION}"


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SPACY_TEMPORAL_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(spacy.util, "is_package", lambda name: False)
    return tmp_path / "home"


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The folder that stands for spaCy's releases. No conda client is on the path."""
    folder = tmp_path / "served"
    folder.mkdir()
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(spacy.about, "__download_url__", address)
        monkeypatch.setenv("PATH", str(tmp_path / "bin"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield folder
        server.shutdown()


def test_english_is_fetched_once_and_then_found_offline(home, served, tmp_path, blank):
    (tmp_path / "wheel").mkdir()
    blank.to_disk(tmp_path / "wheel/pipeline")
    archive = shutil.make_archive(served / RELEASE / "model", "zip", tmp_path / "wheel")
    shutil.move(archive, served / RELEASE / f"{RELEASE}-py3-none-any.whl")
    assert "sentencizer" in spacy.load(english.find_english()).pipe_names
    shutil.rmtree(served / RELEASE)
    assert "sentencizer" in spacy.load(english.find_english()).pipe_names


def test_conda_forge_is_the_fallback(home, served, tmp_path, blank):
    blank.to_disk(tmp_path / "pipeline")
    client = tmp_path / "bin/micromamba"
    client.parent.mkdir()
    client.write_text(f'#!/bin/sh\n[ "$6" = conda-forge ] && /bin/cp -r {tmp_path}/pipeline "$8"\n')
    client.chmod(0o755)
    assert english.find_english() == home / english.NAME / RELEASE


def test_a_failed_fetch_of_english_says_what_to_put_where(home, served):
    with pytest.raises(TemporalError) as caught:
        english.find_english()
    assert f"{RELEASE}-py3-none-any.whl" in str(caught.value)
    assert str(home / english.NAME) in str(caught.value)


def test_a_failed_fetch_of_the_encoder_names_a_folder_that_then_serves(
    home, blank, tiny_encoder, monkeypatch
):
    def offline(*arguments, **options):
        raise OSError("no connection")

    monkeypatch.setattr(huggingface_hub, "snapshot_download", offline)
    encoder = tiny.add_encoder(blank, "someone/small-model")
    with pytest.raises(TemporalError, match=r"model\.safetensors") as caught:
        blank.initialize()
    assert str(home / "small-model") in str(caught.value)
    (home / "small-model").mkdir(parents=True)
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        shutil.copy(tiny_encoder / name, home / "small-model")
    blank.initialize()
    assert encoder.network.width == 16


def test_a_damaged_english_pipeline_says_what_to_delete(home, blank):
    folder = home / english.NAME / RELEASE
    folder.parent.mkdir(parents=True)
    blank.to_disk(folder)
    (folder / "tokenizer").write_bytes(b"cut sh")
    with pytest.raises(TemporalError, match="damaged") as caught:
        english.load_english()
    assert f"Delete {home / english.NAME}" in str(caught.value)


def test_a_proxys_refusal_is_named(home, served, monkeypatch):
    """The local server stands for the proxy, and refuses CONNECT."""
    proxy = spacy.about.__download_url__
    monkeypatch.setattr(spacy.about, "__download_url__", proxy.replace("http:", "https:"))
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("https_proxy", proxy)
    with pytest.raises(TemporalError, match="the proxy refused"):
        english.find_english()
