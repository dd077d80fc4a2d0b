"""The manual's examples run, and print what it shows."""

import doctest
import re
import shlex

import pytest
from support import ROOT
from support.running import invoke

import spacy_temporal

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    found = (
        (page, re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL))
        for page in PAGES
    )
    return [pytest.param(own, id=page.name) for page, own in found if own]


@pytest.mark.parametrize("examples", blocks("pycon"))
def test_python_examples(examples, base, monkeypatch):
    load = spacy_temporal.load
    monkeypatch.setattr(
        spacy_temporal, "load", lambda **options: load(**options) if options else base
    )
    test = doctest.DocTestParser().get_doctest("\n".join(examples), {}, "manual", None, 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0


@pytest.mark.slow
@pytest.mark.parametrize("examples", blocks("console"))
def test_command_examples(examples, tmp_path, monkeypatch):
    (tmp_path / "assets").symlink_to(ROOT / "assets")
    monkeypatch.chdir(tmp_path)
    for command, shown in re.findall(
        r"\$ spacy-temporal (.*)\n((?:(?!\$ ).*\n)*)", "".join(examples)
    ):
        done = invoke(*shlex.split(command, comments=True))
        assert (done.exit_code, done.stdout.strip()) == (0, shown.strip())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text())
    assert not [target for target in targets if not (page.parent / target).exists()]
