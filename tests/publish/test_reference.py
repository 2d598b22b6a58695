from pathlib import Path

import pytest

from app.publish.reference import PAGES


@pytest.mark.parametrize("name", PAGES)
def test_a_page_that_restates_the_source_is_current(name):
    written = (Path(__file__).parents[2] / "docs" / name).read_text(encoding="utf-8")
    assert written == PAGES[name](), "run: python -m app.publish.reference"
