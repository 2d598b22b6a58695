"""One question of a round, as the quiz page shows it."""

from html import escape

from app.lab.buttons import button, sends
from app.lab.notation import counted, number
from app.lab.picture import Picture
from app.lab.quiz import forms, marking, plots, topics, working
from app.lab.quiz.bank import bank
from app.lab.quiz.marking import Marking
from app.lab.quiz.progress import Record
from app.lab.quiz.question import (
    AllThatApply,
    Challenge,
    Dial,
    Numeric,
    OneChoice,
    Pick,
    Predict,
    Question,
    Sketch,
)
from app.lab.quiz.sitting import Sitting
from app.lab.state import CONTROLS, State

KINDS: dict[type, str] = {
    OneChoice: "Choose one",
    AllThatApply: "Tick all that apply",
    Numeric: "Work it out",
    Predict: "Predict, then watch",
    Pick: "Pick it on the plot",
    Sketch: "Sketch it",
    Challenge: "Challenge",
}
MOST_BUTTONS = 5


def posed(sitting: Sitting, question: Question) -> tuple[str, Picture | None, str]:
    """Its HTML, its plot, and the line under the plot."""
    assert sitting.round is not None
    family, record = bank()[sitting.round.families[sitting.at]], sitting.record(sitting.at)
    # The concept's name could answer the question.
    about = f" · {escape(family.concept)}" if record else ""
    html = f'<h2 tabindex="-1">{KINDS[type(question.answer)]}{about}</h2>{forms.prompt(question)}'
    if record is None:
        picture = plots.asking(question, sitting.work)
        return html + _asking(sitting, question), picture, _how(question)
    try:
        response, marked = record.response, marking.mark(question, record.response)
    except ValueError:
        response, marked = "", Marking(False)
    shown = "" if sitting.solved else response
    html += _given(question, response, shown) + _told(question, record, response, marked)
    html += _onward(sitting, question, family.lesson)
    picture = plots.answered(question, shown, sitting.glide)
    return html, picture, _legend(sitting, question, response)


def _asking(sitting: Sitting, question: Question) -> str:
    answer, work, seen = question.answer, sitting.work, sitting.fragment
    hand_in = button("Check", "quiz-answer", "primary", seen=seen)
    if isinstance(answer, Sketch | Challenge):
        if not work.response:
            hand_in = '<button class="primary" disabled>Check</button>'
        html = _challenge(question, work.response) if isinstance(answer, Challenge) else ""
        html += forms.actions(hand_in, button("Start again", "quiz-reset"))
    else:
        assert sitting.round is not None
        html = forms.inputs(question, f"answer-{sitting.round.id}-{sitting.at}", seen=seen)
        if work.response:
            picked = forms.option_texts(question)[int(work.response)]
            html += forms.actions(button(f"Check {picked}", "quiz-answer", "primary", seen=seen))
    helps = forms.actions(
        forms.hint_button(question, work.hints),
        button("Show me", "quiz-give-up", "quiet", seen=seen),
    )
    html += forms.unread(sitting.unread) + forms.hints(question, work.hints)
    return f'{html}<div id="helps" class="helps">{helps}</div>'


def _challenge(question: Question, response: str) -> str:
    assert isinstance(question.answer, Challenge)
    state = working.state_of(question, response)
    standing = marking.standing_of(question.answer.check, state)
    look, title = ("met", "✓ Goal met") if standing.met else ("", "Not there yet")
    return "".join(_dial(dial, state) for dial in question.answer.dials) + (
        f'<div class="standing {look}" data-spoken><b>{title}</b><div>{standing.html}</div></div>'
    )


def _value(name: str, value: float | str | bool) -> str:
    if isinstance(value, bool):
        return "On" if value else "Off"
    if isinstance(value, str):
        return escape(getattr(CONTROLS[name].kind, "labels", {}).get(value, value))
    return number(value, trim=True)


def _dial(dial: Dial, state: State) -> str:
    name, values = dial
    now, label = getattr(state, name), escape(CONTROLS[name].label or name)
    if len(values) <= MOST_BUTTONS:
        buttons = "".join(
            f'<button type="button" aria-pressed="{str(value == now).lower()}" '
            f"{sends('quiz-dial', name=name, value=at)}>{_value(name, value)}</button>"
            for at, value in enumerate(values)
        )
        group = f'role="group" aria-label="{label}"'
        return f'<div class="dial" {group}><span>{label}</span>{buttons}</div>'
    return (
        f'<label class="dial"><span>{label}</span><input type="range" max="{len(values) - 1}" '
        f'value="{list(values).index(now)}" aria-valuetext="{_value(name, now)}" '
        f"{sends('quiz-dial', name=name)}><b>{_value(name, now)}</b></label>"
    )


def _how(question: Question) -> str:
    answer = question.answer
    if isinstance(answer, Sketch):
        return (
            "Draw across the plot, or drag the squares. Each must be within "
            f"{number(answer.within, 2, trim=True)} of the answer."
            "<span class='by-key'>Keys, on the plot: ← → choose a square, ↑ ↓ move it.</span>"
        )
    if isinstance(answer, Challenge) and answer.movable:
        return (
            f"Drag {'any one point' if answer.movable == 1 else f'up to {answer.movable} points'}."
            "<span class='by-key'>Keys, on the plot: N and P choose a point, arrows move it.</span>"
        )
    return "Choose on the plot, or with the buttons." if isinstance(answer, Pick) else ""


def _legend(sitting: Sitting, question: Question, response: str) -> str:
    answer = question.answer
    if plots.glides(question):
        ghosts = "Faint curves are as they were before. " * plots.only_ghosts_are_faint(question)
        return ghosts + button("Replay", "quiz-glide", to=0)
    if isinstance(answer, Sketch):
        return "The green bars show where each square had to be."
    if not isinstance(answer, Challenge):
        return ""
    if not response:
        return "This is one solution."
    if sitting.solved:
        return f"This is one solution. {button('Show mine', 'quiz-solution')}"
    return f"This is your try. {button('Show a solution', 'quiz-solution')}"


def _given(question: Question, response: str, shown: str) -> str:
    """What the student gave, beside what was right."""
    answer, texts = question.answer, forms.option_texts(question)
    if isinstance(answer, Challenge):
        state = working.state_of(question, shown or marking.key(question))
        dials = [f"{CONTROLS[n].label}: {_value(n, getattr(state, n))}" for n, _ in answer.dials]
        checks = [check for check in (answer.check, answer.afterwards) if check]
        lines = [*dials, *(marking.standing_of(check, state).html for check in checks)]
        return f'<div class="standing">{"".join(f"<div>{line}</div>" for line in lines)}</div>'
    if isinstance(answer, Sketch):
        if not response:
            return ""
        out = int((abs(marking.heights(answer, response) - answer.y) > answer.within).sum())
        within = f"{len(answer.x) - out} of {counted(len(answer.x), 'square')} close enough"
        return f'<div class="standing">{within}</div>'
    if isinstance(answer, Numeric):
        yours = f"You gave <b>{escape(response)}</b>. " if response else ""
        return f'<div class="standing">{yours}The answer: <b>{forms.key_text(question)}</b></div>'
    right = marking.places(marking.key(question), len(texts))
    chosen = marking.places(response, len(texts)) if response else []
    rows, several = [], isinstance(answer, AllThatApply)
    for at, text in enumerate(texts):
        look, note = {
            (True, True): ("right", "✓ yours"),
            (True, False): ("right", "✓ right, and missed" if several and chosen else "✓ right"),
            (False, True): ("wrong", "✗ yours"),
        }.get((at in right, at in chosen), ("", ""))
        rows.append(f'<div class="option {look}"><span>{text}</span><small>{note}</small></div>')
        if isinstance(answer, AllThatApply) and chosen and (at in right) != (at in chosen):
            rows.append(forms.misconceptions([answer.options[at].misconception]))
    return f'<div class="options marked">{"".join(rows)}</div>'


def _told(question: Question, record: Record, response: str, marked: Marking) -> str:
    verdict = forms.verdict(record.right) if response else "<strong>Here is how it goes.</strong>"
    # Where there are several statements, each has its feedback beside it.
    found = () if isinstance(question.answer, AllThatApply) else marked.misconceptions
    return (
        f'<div class="explanation" id="feedback" tabindex="-1">{verdict}'
        f'{forms.misconceptions(found)}<div class="solution">{question.solution}</div></div>'
    )


def _onward(sitting: Sitting, question: Question, lesson: str) -> str:
    assert sitting.round is not None
    state = question.lab or question.figure
    address = topics.lab_address(
        state if isinstance(state, State) else topics.set_up(lesson), sitting.root
    )
    last = sitting.at + 1 == len(sitting.round.families)
    return forms.actions(
        button(
            "See the summary" if last else "Next question", "quiz-go", "primary", at=sitting.at + 1
        ),
        f'<a href="{escape(address)}" target="_blank">Open in the lab</a>',
    )
