from pathlib import Path

from app.publish.reference import settings_page


def test_the_settings_page_is_the_table_of_controls():
    written = (Path(__file__).parents[2] / "docs/settings.md").read_text(encoding="utf-8")
    assert written == settings_page(), "run: python -m app.publish.reference"
