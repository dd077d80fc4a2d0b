import json

import pytest
from support import ROOT
from support.running import invoke

HOSTILE = (
    '=SUM(A1) sailed to Oslo on 2 May 1850. 🎉 </script><img src=x onerror="document.title=1"> '
    "{{SCRIPT}} & \x0c Ola left Oslo in 1905."
)


@pytest.fixture(scope="session")
def results(read):
    demo = read((ROOT / "assets/demo.txt").read_text()).to_json() | {"id": "demo"}
    return [demo, read(HOSTILE, "2022-03-09").to_json() | {"id": "@<b>hostile"}]


@pytest.fixture
def render(tmp_path):
    def render(results, form, name="out"):
        (tmp_path / "in.jsonl").write_text("".join(json.dumps(each) + "\n" for each in results))
        invoke("render", tmp_path / "in.jsonl", "--format", form, "-o", tmp_path / name)
        return tmp_path / name

    return render
