"""Joins our JavaScript into one small file for each page, with esbuild."""

import subprocess
from pathlib import Path

from app.publish.downloads import ESBUILD, MORPHDOM, cached_folder, node
from app.publish.zipping import digest

SOURCES = Path(__file__).parent.parent / "web/js"
ENTRIES = ("course.js", "lab.js", "lesson.js", "quiz.js", "teach.js", "worker.js")
_OPTIONS = ("--bundle", "--minify", "--format=esm", "--charset=utf8", "--log-level=warning")


def _join(out: Path) -> None:
    morphdom = f"--alias:morphdom={MORPHDOM.folder() / 'dist/morphdom-esm.js'}"
    esbuild = [node(), str(ESBUILD.folder() / "bin/esbuild"), *_OPTIONS, morphdom]
    subprocess.run([*esbuild, f"--outdir={out}", *ENTRIES], cwd=SOURCES, check=True)


def scripts() -> dict[str, bytes]:
    sources = [path.read_bytes() for path in sorted(SOURCES.glob("*.js"))]
    key = digest(repr((ESBUILD, MORPHDOM, ENTRIES, _OPTIONS)).encode(), *sources)
    folder = cached_folder(f"scripts-{key}", _join)
    return {name: (folder / name).read_bytes() for name in ENTRIES}
