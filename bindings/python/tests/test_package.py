import re
import runpy
import sys
from importlib import resources
from pathlib import Path

import frusta

PACKAGE = Path(__file__).parents[1]


def test_the_manual_runs():
    snippets = re.findall(r"```python\n(.*?)```", (PACKAGE / "../../docs/python.md").read_text("utf-8"), re.DOTALL)
    assert len(snippets) > 3
    exec("".join(snippets), {})


def test_the_example_draws_its_picture(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["colour_by_camera.py", str(tmp_path / "cameras.png")])
    runpy.run_path(str(PACKAGE / "examples/colour_by_camera.py"), run_name="__main__")
    assert (tmp_path / "cameras.png").stat().st_size > 20_000


def test_every_name_has_a_stub_and_a_docstring():
    stubs = (resources.files(frusta) / "_frusta.pyi").read_text("utf-8")
    assert set(frusta.__all__) == {name for name in dir(frusta._frusta) if name[0] != "_"}
    for name in frusta.__all__:
        assert re.search(rf"^(class|def) {name}\b", stubs, re.MULTILINE)
        assert getattr(frusta, name).__doc__
