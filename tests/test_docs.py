import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_examples_on_making_composites_run(tmp_path):
    blocks = dict(re.findall(r"```(sh|python)\n(.*?)```", (ROOT / "docs" / "composing.md").read_text(), re.DOTALL))
    subprocess.run(f"{Path(sys.executable).parent}/{blocks['sh']}", shell=True, cwd=tmp_path, check=True)
    subprocess.run([sys.executable, "-c", blocks["python"]], cwd=tmp_path, check=True)
    assert (tmp_path / "case-12" / "photo-9.png").exists()
    assert (tmp_path / "case-13" / "photo-2.png").exists()
