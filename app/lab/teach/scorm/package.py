"""What goes into a package, and the zip that holds it."""

import io
import posixpath
import re
import zipfile
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from app.lab.quiz.rounds import MOST_QUESTIONS
from app.lab.quiz.suspended import checksum
from app.lab.teach.choice import Choice
from app.lab.teach.scorm import documents
from app.lab.teach.scorm.hosting import checked_site

LAUNCHER = "scorm-launcher.js"
LONGEST_TITLE = 200
_NOTICES = "notices.txt"
_ASSET = re.compile(r"assets/[\w./-]*\w", re.ASCII)
# Control characters, lone surrogates and the like, which XML cannot hold.
_UNWRITABLE = re.compile("[\0-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Package:
    choice: Choice
    # The site that a thin package frames; None for a self-contained one.
    site: str | None = None
    pass_mark: int | None = None
    # Whether a student's first attempt has the numbers of the round's own seed.
    same_numbers: bool = False
    # Lets a thin package frame a site that only this computer or network can reach.
    allow_local: bool = False

    def __post_init__(self) -> None:
        if self.choice.kind == "lab":
            raise ValueError("the lab has no score; choose a lesson or a quiz")
        if len(self.choice.questions) > MOST_QUESTIONS:
            raise ValueError(f"a round has at most {MOST_QUESTIONS} questions")
        if self.pass_mark is not None and not 1 <= self.pass_mark <= 100:
            raise ValueError("a pass mark is a whole number from 1 to 100")
        if len(self.title) > LONGEST_TITLE:
            raise ValueError(f"a package’s title has at most {LONGEST_TITLE} characters")
        if self.site is not None:
            checked_site(self.site, self.allow_local)

    @property
    def title(self) -> str:
        whole = replace(self.choice, step="")
        return _UNWRITABLE.sub(" ", whole.title).strip() or whole.usual_title

    @property
    def name(self) -> str:
        choice = self.choice
        what = f"quiz-{choice.seed}" if choice.kind == "quiz" else f"lesson-{choice.lesson}"
        return f"likelihood-lab-{what}-scorm{'-thin' * (self.site is not None)}.zip"

    def needs(self, listed: Collection[str], have: Mapping[str, bytes]) -> list[str]:
        """The paths, among those `listed` in the site, that it is made from. As files name others,
        this is complete only once all that it names are in `have`."""
        found = [path for path in listed if posixpath.basename(path) == LAUNCHER]
        if self.site is None:
            found += [self._page, _NOTICES]
        if not found or not set(found) <= set(listed):
            raise ValueError("this site lacks some of its files; reload it, or build it again")
        for path in found:
            named = _named_by(path, have.get(path, b""))
            found += [each for each in dict.fromkeys(named) if each in listed and each not in found]
        return found

    def zipped(self, site: Mapping[str, bytes]) -> bytes:
        """`site` holds at least the files that it `needs`."""
        launcher, *others = self.needs(site, site)
        files = {
            documents.LAUNCH: documents.launch_page(self.title, LAUNCHER, self._settings()),
            LAUNCHER: site[launcher],
            **{path: site[path] for path in sorted(others)},
        }
        # Open edX may look for a file by its base name alone.
        name, count = Counter(map(posixpath.basename, files)).most_common(1)[0]
        if count > 1:
            raise ValueError(f"two of its files are called {name}")
        manifest = documents.manifest(self._identifier(), self.title, files)
        return _zip({"imsmanifest.xml": manifest, **files})

    @property
    def _page(self) -> str:
        return f"{self.choice.path}index.html"

    @property
    def _round(self) -> str:
        return self.choice.round.link() if self.choice.kind == "quiz" else ""

    def _identifier(self) -> str:
        """Moodle keeps its students' work for as long as an upload keeps this."""
        choice = self.choice
        asked = [str(choice.seed), *choice.round.families] if self._round else []
        return f"likelihood-lab-{checksum([choice.path, *asked])}"

    def _settings(self) -> dict[str, object]:
        page = self._page
        if self.site is not None:
            page = checked_site(self.site, self.allow_local) + self.choice.path
        terms = {"round": self._round, "passMark": self.pass_mark, "sameNumbers": self.same_numbers}
        return {"page": f"{page}?embed=1&lms=1", "place": self._round, "terms": terms}


def _named_by(path: str, content: bytes) -> list[str]:
    return _ASSET.findall(content.decode("latin-1")) if path.endswith(".html") else []


def _zip(files: Mapping[str, bytes]) -> bytes:
    """With no dates, so that the same choices give the same file."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            packed = content.startswith((b"\x1f\x8b", b"wOF2"))
            archive.writestr(entry, content, zipfile.ZIP_STORED if packed else zipfile.ZIP_DEFLATED)
    return out.getvalue()
