import json

import pytest
from support.running import invoke

from spacy_temporal.formats.reading.files import read_records
from spacy_temporal.formats.reading.records import Options

LIFE = (
    "Ingrid Halvorsen was born in Bergen in 1871. She studied medicine in Zurich from 1892 to 1898."
    "\n\nOn 3 May 1899 Halvorsen arrived in Lisbon, after a storm had damaged her ship. Two days "
    "later she opened a clinic near the harbour. She hoped to visit Brazil, but never sailed. In "
    "1912 she returned to Norway."
)
HOSTILE = (
    '=SUM(A1) sailed to Oslo on 2 May 1850. 🎉 </script><img src=x onerror="document.title=1"> '
    "{{SCRIPT}} & \x0c Mr Ola Berg left Oslo in 1905."
)


@pytest.fixture(scope="session")
def results(read):
    demo = read(LIFE).to_json() | {"id": "demo"}
    return [demo, read(HOSTILE, "2022-03-09").to_json() | {"id": "@<b>hostile"}]


@pytest.fixture
def render(tmp_path):
    def render(results, form, name="out", *flags):
        (tmp_path / "in.jsonl").write_text("".join(json.dumps(each) + "\n" for each in results))
        invoke("render", tmp_path / "in.jsonl", "--format", form, "-o", tmp_path / name, *flags)
        return tmp_path / name

    return render


@pytest.fixture
def load(tmp_path):
    def load(name, content=None, encoding="utf-8", named=None, **options):
        if content is not None:
            (tmp_path / name).write_bytes(
                content.encode(encoding) if isinstance(content, str) else content
            )
        return [
            item
            for _, item in read_records([str(tmp_path / name)], Options(encoding=named, **options))
        ]

    return load
