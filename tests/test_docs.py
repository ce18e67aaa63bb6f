"""Every example in the manual runs, page by page, in an empty folder.

A toml or csv block whose first line is '# NAME' is saved as that file. A block after a comment
that starts with 'not run' is skipped.
"""

import os
import re
import subprocess
import sys
from itertools import takewhile
from pathlib import Path

import pytest
from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"(<!-- not run[^\n]*\n)?```(\w+)\n(.*?)```", re.DOTALL)


def examples(page):
    blocks = BLOCK.findall(page.read_text("utf-8"))
    return [(language, text) for skipped, language, text in blocks if not skipped]


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.stem)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    blocks = examples(page)
    for i, (language, text) in enumerate(blocks):
        if language in ("toml", "csv"):
            name, content = text.split("\n", 1)
            (tmp_path / name.removeprefix("# ")).write_text(content)
        elif language == "sh":
            subprocess.run(["bash", "-ec", text], cwd=tmp_path, check=True)
        elif i + 1 == len(blocks) or blocks[i + 1][0] != "python":  # neighbors build on each other
            run = takewhile(lambda block: block[0] == "python", blocks[i::-1])
            script = "".join(text for _, text in reversed(list(run)))
            subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target
