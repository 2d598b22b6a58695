"""The quiz page around its questions: the first screen, the track, the summary and the key."""

from collections.abc import Mapping
from html import escape

from app.lab import svg
from app.lab.buttons import button, sends
from app.lab.notation import MAP, MLE, counted
from app.lab.picture import Picture
from app.lab.quiz import forms, plots, rounds, topics
from app.lab.quiz.bank import VERSION, bank
from app.lab.quiz.posing import KINDS
from app.lab.quiz.progress import Progress, Tally, tallies
from app.lab.quiz.question import Numeric, Question
from app.lab.quiz.rounds import Round
from app.lab.quiz.sitting import Sitting
from app.lab.quiz.topics import TOPICS
from app.lab.quiz.working import Work

_HOME = button("All topics", "quiz-home", "quiet")


def warning(sitting: Sitting) -> str:
    known, round, told = sitting.progress, sitting.round, []
    if known.blocked or known.unsaved & known.unreadable:
        why = "storage is blocked or full" if known.blocked else "damaged data is in its place"
        told.append(
            f"This browser can’t save your progress: {why}. The quiz still works, and you can "
            "export your answers before you leave."
        )
    if known.unreadable:
        told.append(
            f"{counted(len(known.unreadable), 'saved answer')} can’t be read. That data is left "
            "as it is, and the quiz can’t save over it."
        )
    if round and round.version != VERSION:
        told.append(
            f"This link was made with version {round.version} of the questions, and this is "
            f"version {VERSION}. A key printed then may not match."
        )
    return "".join(f"<p>{each}</p>" for each in told)


def invitation(sitting: Sitting) -> str:
    buttons = [button("Start ten questions", "quiz-begin", "primary large", on="versus")]
    buttons += [_resume(sitting.progress), _practise(sitting.progress)]
    return forms.actions(*buttons)


def _resume(known: Progress) -> str:
    link = known.in_order[-1].round if known.records else ""
    try:
        last = Sitting(known, round=rounds.read(link)[0])
    except ValueError:
        return ""
    assert last.round is not None
    if not 0 < last.reached < len(last.round.families):
        return ""
    return button(f"Resume at question {last.reached + 1}", "quiz-resume", "large", link=link)


def _practise(known: Progress) -> str:
    if all(tally.need <= rounds.UNMET for tally in known.concepts.values()):
        return ""
    return button("Practise what you missed", "quiz-begin", "large", on="missed")


def chooser(sitting: Sitting) -> str:
    asked = {family.lesson for family in bank().values()}
    parts: dict[str, list[str]] = {}
    for slug, topic in TOPICS.items():
        if slug in asked:
            parts.setdefault(topic.part, []).append(slug)
    html = ""
    for part, slugs in parts.items():
        chips = "".join(
            f'<button type="button" aria-pressed="{str(slug in sitting.topics).lower()}" '
            f"{sends('quiz-tick', topics=[slug])}>{TOPICS[slug].title}</button>"
            for slug in slugs
        )
        html += (
            f'<div class="chips" role="group" aria-label="{part}">'
            f"{button(part, 'quiz-tick', 'quiet', topics=slugs)}<div>{chips}</div></div>"
        )
    if not sitting.topics:
        return html + forms.actions('<button class="primary" disabled>Tick a topic first</button>')
    start = f"Start on {counted(len(sitting.topics), 'topic')}"
    return html + forms.actions(button(start, "quiz-begin", "primary", on="topics"))


def sharing(sitting: Sitting) -> str:
    on = "the ticked topics" if sitting.topics else f"{MLE} versus {MAP}, or on any topics you tick"
    html = (
        f"<p>One link gives everyone the same round, on {on}.</p>"
        f'<form id="share" class="typed" {sends("quiz-share")}><label>Seed <input type="text" '
        'name="seed" inputmode="numeric" placeholder="any" autocomplete="off"></label>'
        "<button>Make a class link</button></form>"
    )
    if round := sitting.shared:
        address = escape(f"{sitting.address}#{round.link()}")
        html += (
            f'<input class="address" readonly aria-label="The class link" value="{address}">'
            + forms.actions(
                f'<button type="button" data-copy="{address}">Copy</button>',
                f'<a href="#{escape(round.link())}">Try it</a>',
                f'<a href="#{escape(round.link("key"))}">Printable key</a>',
            )
        )
    return html


def _by_concept(sitting: Sitting, found: Mapping[str, Tally]) -> str:
    lessons = {family.concept: family.lesson for family in bank().values()}
    rows = []
    for concept, (right, asked, need) in sorted(
        found.items(), key=lambda pair: (-pair[1].need, pair[1].right / pair[1].asked)
    ):
        address, text = topics.study_link(lessons[concept], sitting.lessons)
        due = "<small>comes back sooner</small>" * (need > rounds.UNMET)
        rows.append(
            f'<li><span>{escape(concept)} {due}</span><span class="share" aria-hidden="true">'
            f'<i style="width:{right / asked:.0%}"></i></span><b>{right} of {asked}</b>'
            f'<a href="{escape(address)}">{text}</a></li>'
        )
    return f'<ul class="concepts">{"".join(rows)}</ul>'


def history(sitting: Sitting) -> str:
    known = sitting.progress
    if not known.records:
        return "<p>Nothing yet. Your answers stay in this browser, and go nowhere else.</p>"
    right = sum(record.right for record in known.in_order)
    total = f"<p>{right:,} right of {counted(len(known.records), 'answer')}.</p>"
    return total + _by_concept(sitting, known.concepts)


def track(sitting: Sitting, round: Round) -> str:
    size, steps = len(round.families), []
    for at in range(size):
        record = sitting.record(at)
        look, sign = ("right", "✓") if record and record.right else ("wrong", "✗")
        look, sign = (look, sign) if record else ("", str(at + 1))
        steps.append(
            f'<button type="button" class="{look}" aria-label="Question {at + 1} {look}" '
            f"{'aria-current=step' * (at == sitting.at)} {'disabled' * (at > sitting.reached)} "
            f"{sends('quiz-go', at=at)}>{sign}</button>"
        )
    where = f"Question {sitting.at + 1} of {size}" if sitting.at < size else "Summary"
    return f'<b>{where}</b><div class="steps">{"".join(steps)}</div>{_HOME}'


def summary(sitting: Sitting, round: Round) -> str:
    records = [record for at in range(len(round.families)) if (record := sitting.record(at))]
    right = sum(record.right for record in records)
    hinted = sum(record.right and record.hints > 0 for record in records)
    return (
        f'<h2 tabindex="-1" class="score">{right} of {len(records)} right'
        f"{f'<small>{hinted} with a hint</small>' * bool(hinted)}</h2>"
        + _by_concept(sitting, tallies(records))
        + forms.actions(
            button("Another MLE-versus-MAP round", "quiz-begin", "primary large", on="versus"),
            _practise(sitting.progress),
            button("Again, with new numbers", "quiz-begin", "large", on="again"),
        )
    )


def _drawn(picture: Picture | None, look: str) -> str:
    if picture is None:
        return ""
    return (
        f'<div class="figure {look}"><div class="area"><svg role="img" '
        f'aria-label="{escape(picture.description)}">{svg.drawing_area(picture)}</svg></div></div>'
    )


def _keyed(question: Question) -> str:
    answer = question.answer
    options = "".join(f"<li>{text}</li>" for text in forms.option_texts(question))
    asked = f"<p>{forms.precision(answer)}</p>" if isinstance(answer, Numeric) else ""
    return (
        f'<li><div class="keyed"><div><h3>{KINDS[type(answer)]}</h3>{forms.prompt(question)}{asked}'
        f'<ul>{options}</ul><div class="answer"><p><b>Answer: '
        f"{forms.key_text(question) or 'see the plot'}</b></p>{question.solution}</div></div>"
        f"{_drawn(plots.asking(question, Work()), 'unanswered')}"
        f"{_drawn(plots.answered(question, ''), 'answer')}</div></li>"
    )


def key(round: Round) -> str:
    questions = "".join(_keyed(round.question(at)) for at in range(len(round.families)))
    return (
        f'<h2 tabindex="-1">Likelihood Lab quiz <small>seed {round.seed}, version {VERSION} of the '
        "questions</small></h2>"
        + forms.actions(
            '<button type="button" class="primary" data-print>Print</button>',
            '<label><input type="checkbox" id="with-answers" checked> With answers</label>',
            _HOME,
        )
        + f'<ol class="answer-key">{questions}</ol>'
    )
