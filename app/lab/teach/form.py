"""The fields of the instructors' page. Each sends its name and value when it changes."""

from collections.abc import Iterable, Mapping
from html import escape

from app.lab import link
from app.lab.buttons import button
from app.lab.examples import opening_state
from app.lab.notation import counted
from app.lab.offered import can_be_asked
from app.lab.options import LISTS, PARTS, SOURCES
from app.lab.quiz.bank import bank
from app.lab.quiz.topics import TOPICS
from app.lab.settings.model import BASES, NOISES, PRIORS
from app.lab.settings.view import VIEWS
from app.lab.state import CONTROLS, State
from app.lab.teach.address import HEIGHTS, LONGEST_TITLE
from app.lab.teach.choice import KINDS, Choice

POINTS = {"edit": "Add, move, delete", "move": "Move only", "fixed": "Fixed"}
THEMES = {"system": "As the device", "light": "Light", "dark": "Dark"}
_GROUPS = {"basis": "Basis", "noise": "Noise", "prior": "Prior", "layers": "Layers"}


def segments(name: str, label: str, labels: Mapping[str, str], now: str) -> str:
    radios = "".join(
        f'<label><input type="radio" name="{name}" value="{value}" autocomplete="off" '
        f"{'checked' * (value == now)}><span>{text}</span></label>"
        for value, text in labels.items()
    )
    return f'<div class="pick" role="radiogroup" aria-label="{label}">{radios}</div>'


def _tick(name: str, value: str, text: str, on: bool, about: str = "", usable: bool = True) -> str:
    return (
        f'<label class="tick" id="{name}-{value}" title="{escape(about)}"><input type="checkbox" '
        f'name="{name}" value="{value}" autocomplete="off" {"checked" * on} '
        f"{'disabled' * (not usable)}>{escape(text)}</label>"
    )


def _group(title: str, ticks: Iterable[str]) -> str:
    inside = "".join(ticks)
    group = f'<div class="row" role="group" aria-label="{title}"><span>{title}</span>'
    return f"{group}<div>{inside}</div></div>" if inside else ""


def _row(title: str, html: str) -> str:
    return f'<div class="row"><span>{title}</span>{html}</div>'


def _options(labels: Mapping[str, str], now: str) -> str:
    return "".join(
        f'<option value="{escape(value)}" {"selected" * (value == now)}>{escape(text)}</option>'
        for value, text in labels.items()
    )


def _field(label: str, html: str) -> str:
    return f'<label class="field"><span>{label}</span>{html}</label>'


def _state(choice: Choice) -> State:
    return link.read(choice.lab) if choice.lab else opening_state()


def _lab(choice: Choice) -> str:
    state = _state(choice)
    curve = f"degree {state.degree}" if state.basis == "polynomial" else BASES.labels[state.basis]
    prior = {"none": "no prior", "power": "a prior between Laplace and Gaussian"}.get(
        state.prior, f"a {PRIORS.labels[state.prior]} prior"
    )
    model = f", {NOISES.labels[state.noise]} noise, {prior}" * state.linear
    return (
        f'<p class="holds"><b>{"Your set-up" if choice.lab else "The opening example"}:</b> '
        f"{counted(len(state.x), 'point')}, {curve.lower()}{model}.</p>"
        '<p class="about">Change it in the preview, under <b>Set it up</b>.</p>'
    )


def _lesson(choice: Choice) -> str:
    parts: dict[str, dict[str, str]] = {}
    for slug, lesson in choice.lessons.items():
        parts.setdefault(lesson["part"], {})[slug] = lesson["title"]
    lessons = "".join(
        f'<optgroup label="{escape(part)}">{_options(titles, choice.lesson)}</optgroup>'
        for part, titles in parts.items()
    )
    steps = enumerate(choice.lessons[choice.lesson]["steps"].items(), 1)
    named = {"": "The whole lesson"} | {id: f"Only {at}: {title}" for at, (id, title) in steps}
    return _field("Lesson", f'<select name="lesson">{lessons}</select>') + _field(
        "Steps", f'<select name="step">{_options(named, choice.step)}</select>'
    )


def _quiz(choice: Choice) -> str:
    asked = {family.lesson for family in bank().values()}
    parts: dict[str, list[str]] = {}
    for slug, topic in TOPICS.items():
        if slug in asked:
            tick = _tick("topics", slug, topic.title, slug in choice.topics)
            parts.setdefault(topic.part, []).append(tick)
    on = "on the ticked topics" if choice.topics else "on MLE versus MAP, unless you tick topics"
    seed = f'<input type="text" inputmode="numeric" name="seed" value="{choice.seed}">'
    return (
        f'<p class="holds"><b>{counted(len(choice.round.families), "question")}</b> '
        f"{'from your link' if choice.questions else on}. Everyone gets the same.</p>"
        + "".join(_group(*each) for each in parts.items())
        + f'<div class="seed">{_field("Seed", seed)}{button("Another round", "teach-seed")}</div>'
    )


def kinds(choice: Choice) -> str:
    offered = {kind: text for kind, text in KINDS.items() if kind != "lesson" or choice.lessons}
    return segments("kind", "What to show", offered, choice.kind)


def subject(choice: Choice) -> str:
    return {"lab": _lab, "lesson": _lesson, "quiz": _quiz}[choice.kind](choice)


def _heading(title: str, name: str) -> str:
    buttons = (
        button(text, "teach-all", "quiet", name=name, on=on)
        for text, on in (("All", True), ("None", False))
    )
    return (
        f'<div class="heading"><h3>{title}</h3>'
        f'<span role="group" aria-label="Tick {title.lower()}">{"".join(buttons)}</span></div>'
    )


def _controls(choice: Choice, names: list[str]) -> str:
    def tick(name: str) -> str:
        control = CONTROLS[name]
        text = f"Which {name}" if control.widget == "segments" else control.label
        text = text if text[-1].isalpha() or text[-1] == ")" else name.title()
        return _tick("controls", name, text, name in choice.options.controls, control.help)

    return "".join(
        _group(title, (tick(name) for name in names if CONTROLS[name].place.startswith(place)))
        for place, title in _GROUPS.items()
    )


def _limits(choice: Choice) -> str:
    state, options = _state(choice), choice.options
    every = list(LISTS["controls"])
    usual = [n for n in every if CONTROLS[n].shown(state) and "-more" not in CONTROLS[n].place]
    others = [name for name in every if name not in usual]
    count = f"{len(options.controls.intersection(others))} of {len(others)} ticked"
    views = (_tick("views", n, VIEWS.labels[n], n in options.views) for n in LISTS["views"])
    parts = (
        _tick("parts", name, text, options.has(name))
        if name not in SOURCES or options.points == "edit"
        else _tick("parts", name, text, False, "It would replace the points.", usable=False)
        for name, text in PARTS.items()
    )
    no_card = (
        f'<p class="about">“{PARTS["quiz"]}” is left out: it asks about the MAP, and students '
        "cannot get one here. Set up a prior, or let them choose it.</p>"
    )
    return (
        _row("Points", segments("points", "Points", POINTS, options.points))
        + _heading("Controls", "controls")
        + _controls(choice, usual)
        + f'<details id="other-controls"><summary>Other controls: {count}</summary>'
        f"{_controls(choice, others)}</details>"
        + _heading("Views", "views")
        + f'<div class="wrapped" role="group" aria-label="Views">{"".join(views)}</div>'
        + _heading("Panels and menus", "parts")
        + f'<div class="wrapped" role="group" aria-label="Panels and menus">{"".join(parts)}</div>'
        + no_card * (options.has("quiz") and not can_be_asked(options, state))
    )


def offered(choice: Choice) -> str:
    if choice.kind == "lab":
        return _limits(choice)
    if choice.kind == "lesson":
        return '<p class="about">Each step of a lesson brings the controls that it needs.</p>'
    return _tick("roam", "1", "Other rounds and topics, after this one", choice.roam)


def look(choice: Choice) -> str:
    title = (
        f'<input type="text" name="name" maxlength="{LONGEST_TITLE}" autocomplete="off" '
        f'value="{escape(choice.name)}" placeholder="{escape(choice.usual_title)}">'
    )
    return _row("Colours", segments("theme", "Colours", THEMES, choice.options.theme)) + _field(
        "Title", title
    )


def height(choice: Choice) -> str:
    return (
        f'<input type="number" name="height" min="{HEIGHTS[0]}" max="{HEIGHTS[-1]}" step="50" '
        f'autocomplete="off" value="{choice.height}">'
    )
