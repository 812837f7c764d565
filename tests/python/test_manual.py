"""The programs of docs/python.md run, and their own assertions hold."""

import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "python.md").read_text()
PROGRAMS = dict(re.findall(r"<!-- file: (\S+) -->\n```python\n(.*?)```", PAGE, re.DOTALL))


def test_every_program_is_found():
    assert len(PROGRAMS) == PAGE.count("```python") > 0


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_runs(request, name):
    if "import torch" in PROGRAMS[name]:
        pytest.importorskip("torch")
    if "import cupy" in PROGRAMS[name]:
        request.getfixturevalue("cupy")
    exec(compile(PROGRAMS[name], name, "exec"), {})
