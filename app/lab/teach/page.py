"""The worker's side of the instructors' page."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from app.lab import session
from app.lab.desk import Desk
from app.lab.events import Event
from app.lab.options import LISTS, Options
from app.lab.present import Presentation
from app.lab.scene import Scene
from app.lab.teach import address, form, qr, scorm_cards
from app.lab.teach.choice import Choice

MODES = {"set-up": "Set it up", "student": "As a student"}
WIDTHS = {"320": "Phone", "640": "Narrow", "900": "Page", "1100": "Wide"}
_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")


class Preview(NamedTuple):
    mode: str = "set-up"
    width: str = "900"
    # Counts the times that the frame must be opened afresh, as it need not for its own changes.
    turn: int = 0
    # Why what it shows cannot be handed out.
    obstacle: str = ""
    with_code: bool = False


def _choosing(desk: Desk, choice: Choice) -> Desk:
    return replace(desk, message="").keeping("choice", choice)


def _previewing(desk: Desk, **changes: Any) -> Desk:
    return desk.keeping("preview", desk.ongoing["preview"]._replace(**changes))


def _open(desk: Desk, fragment: str, **_: Any) -> Desk:
    was = desk.ongoing["choice"]
    blank = Choice(was.site, was.lessons, lesson=next(iter(was.lessons), ""))
    try:
        choice = address.read(blank, fragment)
    except ValueError as cause:
        return replace(desk, message=f"This link could not be opened: {cause}.")
    mode = "student" if choice.options.limited else "set-up"
    return _previewing(_choosing(desk, choice), mode=mode)


def start(desk: Desk, fragment: str, site: str, lessons: Mapping[str, Any]) -> Desk:
    choice = Choice(site, lessons, lesson=next(iter(lessons), ""))
    return _open(desk.keeping("choice", choice).keeping("preview", Preview()), fragment)


def _limit(desk: Desk, name: str, value: Any) -> Desk:
    """The preview turns to what students get, so that the effect is seen."""
    choice = desk.ongoing["choice"]
    options = choice.options._replace(**{name: value})
    return _previewing(_choosing(desk, replace(choice, options=options)), mode="student")


def _choose(desk: Desk, name: str, value: str, on: bool = True, **_: Any) -> Desk:
    choice = desk.ongoing["choice"]

    def ticked(among: frozenset[str]) -> frozenset[str]:
        return among | {value} if on else among - {value}

    if name in ("mode", "width"):
        return _previewing(desk, **{name: value})
    if name in LISTS:
        return _limit(desk, name, ticked(getattr(choice.options, name)))
    if name == "points":
        return _limit(desk, name, value)
    if name == "theme":
        return _choosing(desk, replace(choice, options=choice.options._replace(theme=value)))
    text = ",".join(ticked(choice.topics)) if name == "topics" else value * on
    return _choosing(desk, address.with_field(choice, name, text))


def _paste(desk: Desk, text: str) -> Desk:
    try:
        return _choosing(desk, address.pasted(desk.ongoing["choice"], text))
    except ValueError as cause:
        return replace(desk, message=f"That link could not be used: {cause}.")


def _set_up(desk: Desk, fragment: str) -> Desk:
    """The lab in the preview has changed."""
    choice = desk.ongoing["choice"]
    if choice.kind != "lab" or desk.ongoing["preview"].mode != "set-up":
        return desk
    try:
        choice = address.with_field(choice, "lab", fragment)
    except ValueError as cause:
        told = f"The links still hold the set-up before this one, since {cause}."
        return _previewing(desk, obstacle=told)
    return _previewing(desk.keeping("choice", choice), obstacle="")


HANDLERS: dict[str, Callable[..., Desk]] = {
    "start": start,
    "restore": lambda desk, values: start(desk, **values),
    "open": _open,
    "continue": lambda desk: desk,
    "release": lambda desk: desk,
    "dismiss": lambda desk: replace(desk, message=""),
    "teach-choose": _choose,
    "teach-all": lambda desk, name, on: _limit(desk, name, frozenset(LISTS[name] if on else ())),
    "teach-seed": lambda desk: _choose(desk, "seed", str(Random().randrange(10**6))),
    "teach-paste": _paste,
    "teach-set-up": _set_up,
    "teach-code": lambda desk, showing: _previewing(desk, with_code=showing),
    **scorm_cards.HANDLERS,
}


def _previewed(desk: Desk) -> str:
    choice = desk.ongoing["choice"]
    if choice.kind == "lab" and desk.ongoing["preview"].mode == "set-up":
        choice = replace(choice, options=Options(theme=choice.options.theme))
    return str(choice.address(embed=True))


def _caution(choice: Choice, preview: Preview) -> str:
    if preview.obstacle or urlsplit(choice.site).hostname not in _THIS_COMPUTER:
        return preview.obstacle
    return "These links work only on this computer. Publish the site, and make them there."


def _code(link: str, about_link: str) -> dict[str, dict[str, Any]]:
    """The dialog covers the page's own caution about the link, and so repeats it."""
    svg, about_code = qr.code(link)
    caution = f"{about_link} {about_code}".strip()
    return {"code": {"html": svg, "hidden": not svg}, "code-caution": {"text": caution}}


def present(desk: Desk) -> Presentation:
    choice, preview = desk.ongoing["choice"], desk.ongoing["preview"]
    link, is_lab = choice.address(), choice.kind == "lab"
    told = {
        "set-up": "Students will start from whatever you leave here.",
        "student": "Try it. Nothing that you do here changes what students get.",
    }
    parts = {
        "kinds": {"html": form.kinds(choice)},
        "subject": {"html": form.subject(choice)},
        "offered": {"html": form.offered(choice)},
        "look": {"html": form.look(choice)},
        "height": {"html": form.height(choice)},
        "modes": {"html": form.segments("mode", "Preview", MODES, preview.mode) * is_lab},
        "widths": {"html": form.segments("width", "Width", WIDTHS, preview.width)},
        "preview-note": {"text": told[preview.mode if is_lab else "student"]},
        "preview": {
            "address": _previewed(desk),
            "turn": preview.turn,
            "size": [int(preview.width), choice.height],
        },
        "embed-code": {"value": choice.iframe()},
        "student-link": {"value": link},
        "projector": {"href": choice.address(projector=True)},
        "caution": {"text": _caution(choice, preview)},
        "code-title": {"text": choice.title},
        **(_code(link, _caution(choice, preview)) if preview.with_code else {}),
        "choice": {
            **{n: getattr(choice, n) for n in ("kind", "lesson", "step", "seed", "title", "site")},
            "topics": sorted(choice.topics),
            "path": choice.path,
            "fragment": choice.fragment,
            "query": choice.query(embed=True),
        },
        "link": {"fragment": address.write(choice)},
        "banner": {"hidden": not desk.message},
        "message": {"text": desk.message},
    }
    return Presentation(parts | scorm_cards.parts(desk), {})


class Session(session.Session):
    def update(self, desk: Desk, event: Event) -> Desk:
        details = dict(event)
        kind = details.pop("type")
        after = HANDLERS[kind](desk, **details)
        if kind == "teach-set-up" or "choice" not in desk.ongoing:
            return after
        preview = after.ongoing["preview"]
        if _previewed(after) == _previewed(desk) and preview.mode == desk.ongoing["preview"].mode:
            return after
        return _previewing(after, turn=preview.turn + 1, obstacle="")

    def present(self, desk: Desk, scene: Scene) -> Presentation:
        return present(desk)
