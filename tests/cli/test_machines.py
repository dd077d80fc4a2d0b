"""Full disks, GPUs that cannot be used, and Windows."""

import errno
import platform
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import thinc.api
import torch
from support import ROOT
from support.running import run_module

from spacy_temporal import TemporalError, cli
from spacy_temporal.corpora import fetch
from spacy_temporal.devices import current_device, use_gpu


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="No device that is always full.")
def test_a_full_disk_under_standard_output_gets_one_line():
    with open("/dev/full", "w") as full:
        results = ROOT / "tests/release/format1/results.jsonl"
        done = run_module("spacy_temporal", "render", results, stdout=full)
    assert done.returncode == 1
    assert done.stderr.startswith("Error: Cannot write standard output (No space left")
    assert len(done.stderr.splitlines()) == 1


def test_a_full_disk_anywhere_else_gets_a_message(monkeypatch):
    def fill(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(fetch, "read_sources", fill)
    monkeypatch.setattr(sys, "argv", ["spacy-temporal", "fetch"])
    with pytest.raises(SystemExit, match="The disk is full"):
        cli.main()


def test_on_windows_the_workflows_quotation_marks_are_dropped(monkeypatch):
    monkeypatch.setattr(platform, "system", lambda: "Windows")
    monkeypatch.setattr(sys, "argv", ["spacy-temporal", "fetch", "--sources", '"my list.json"'])
    with pytest.raises(SystemExit, match=r"corpora in my list\.json "):
        cli.main()


@pytest.mark.parametrize(
    ("n_cards", "has_mps", "message"),
    [(0, False, "torch has no CUDA"), (0, True, "MPS"), (2, False, "from 0 to 1")],
)
def test_a_gpu_that_cannot_be_used_is_refused(monkeypatch, n_cards, has_mps, message):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: n_cards > 0)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: n_cards)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: has_mps)
    with pytest.raises(TemporalError, match=message):
        use_gpu(2)


@pytest.mark.parametrize(("ops", "message"), [("mps", "MPS"), ("cupy", "torch has no CUDA")])
def test_so_is_one_that_spacy_was_told_to_use(monkeypatch, ops, message):
    monkeypatch.setattr(thinc.api, "get_current_ops", lambda: SimpleNamespace(name=ops))
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(TemporalError, match=message):
        current_device()
