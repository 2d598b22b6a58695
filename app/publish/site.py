"""Everything in the site, by path."""

from app.publish.assets import assets
from app.publish.notices import notices
from app.publish.pages import lab_page
from app.publish.quiz_page import quiz_page


def site_files() -> dict[str, bytes]:
    shared = assets()
    files = {
        **shared.files,
        "index.html": lab_page(shared),
        "notices.txt": notices(),
        # Without it, GitHub Pages runs the site through Jekyll.
        ".nojekyll": b"",
    }
    return files | {"quiz/index.html": quiz_page(shared, files)}
