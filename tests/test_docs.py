"""Every example in the manual runs, page by page, in an empty folder.

A toml or csv block whose first line is '# NAME' is saved as that file. A block after a comment
that starts with 'not run' is skipped.
"""

import os
import re
import subprocess
import sys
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
        elif all(later != "python" for later, _ in blocks[i + 1 :]):  # they build on each other
            script = "".join(text for language, text in blocks if language == "python")
            subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target
