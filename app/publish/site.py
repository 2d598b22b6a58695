"""Everything in the site, by path."""

from pathlib import Path

from app.publish.assets import assets
from app.publish.lessons.course import course
from app.publish.lessons.pages import lesson_pages
from app.publish.notices import notices
from app.publish.offline import offline_files
from app.publish.pages import lab_page
from app.publish.policy import guarded
from app.publish.quiz_page import quiz_page
from app.publish.teach_page import teach_pages


def site_files(content: Path | None = None) -> dict[str, bytes]:
    """`content` is a folder of an instructor's own lessons."""
    lessons = course(content)
    shared = assets()
    files = {
        **shared.files,
        "index.html": lab_page(shared),
        **lesson_pages(shared, lessons),
        **teach_pages(shared, lessons),
        "notices.txt": notices(),
        # Without it, GitHub Pages runs the site through Jekyll.
        ".nojekyll": b"",
    }
    files["quiz/index.html"] = quiz_page(shared, files)
    files |= {path: guarded(page) for path, page in files.items() if path.endswith(".html")}
    return files | offline_files(files)
