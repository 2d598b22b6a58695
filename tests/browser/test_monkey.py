"""Random use: no error, no nonsense on screen, and the page equals its own link."""

import math
from itertools import product

import pytest

from app.lab.quiz.topics import TOPICS
from tests.support.lengths import long_but
from tests.support.memory import MEASURABLE, private_bytes
from tests.support.monkey import WATCH_WORKER, Monkey

# For each of four seeds: 2,000 in all.
ACTIONS = {"": 250, "quiz/": 120, "lessons/": 130}
SHOWN = {
    "": ("objective", "scores", "weights", "remarks", "quiz", "caption"),
    "quiz/": ("track", "question", "report"),
    "lessons/": ("objective", "weights", "caption", "legend"),
}


def _shown(lab, slots):
    lab.page.evaluate("untilIdle()")
    found = [lab.page.locator(f'[data-slot="{slot}"]') for slot in slots]
    state = lab.page.evaluate("[window.lab?.getState(), window.lab?.getResult()]")
    return [each.inner_text() for each in found if each.is_visible()], state


@pytest.mark.parametrize(("place", "seed"), long_but([("", 0)], product(ACTIONS, range(4))))
def test_a_monkey_breaks_nothing(visit, host, full, place, seed):
    lesson = f"{list(TOPICS)[5 * seed]}/" * (place == "lessons/")
    lab = visit(host.url + place + lesson, script=WATCH_WORKER).ready()
    monkey = Monkey(lab, seed)
    monkey.play(ACTIONS[place] if full else 30)
    lab.mouse.move(0, 0)
    if lesson:
        # A step's link opens it as the lesson sets it up.
        lab.page.evaluate("document.querySelector('article nav [aria-current]').click()")
    played = _shown(lab, SHOWN[place])
    lab.page.reload()
    assert _shown(lab.ready(), SHOWN[place]) == played, monkey.done[-6:]


@pytest.mark.skipif(not MEASURABLE, reason="needs Linux")
@pytest.mark.long
def test_a_long_drag_does_not_leak(visit, host):
    lab = visit(host.url).ready()
    lab.set(view="weights")
    x, y = lab.pixel_of(3)
    lab.page.evaluate("addEventListener('lab:update', () => window.drawn = -~window.drawn)")
    lab.mouse.move(x, y)
    lab.mouse.down()
    step, held = 0, []
    for frames in (1000, 11_000):
        while lab.page.evaluate("window.drawn ?? 0") < frames:
            for step in range(step, step + 100):  # noqa: B020
                lab.mouse.move(x + 30 * math.cos(step / 9), y + 60 * math.sin(step / 7))
        held.append(private_bytes(lab.page))
    print(held)
    assert held[1] < 1.1 * held[0]
