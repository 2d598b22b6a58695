"""Random use: no error, no nonsense on screen, and the page equals its own link."""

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
    "quiz/": ("track", "report"),
    "lessons/": ("objective", "weights", "caption", "legend"),
}
_GO_ON_DRAGGING = """async ([x, y, frames]) => {
    const plot = document.querySelector("[data-lab-plot]");
    let drawn = 0;
    addEventListener("lab:update", () => drawn++);
    for (let step = 1; drawn < frames; step++) {
        const at = {clientX: x + 30 * Math.cos(step / 9), clientY: y + 60 * Math.sin(step / 7)};
        plot.dispatchEvent(new PointerEvent("pointermove", {...at, isPrimary: true}));
        await new Promise(requestAnimationFrame);
    }
}"""


def _shown(lab, slots):
    lab.page.evaluate("untilIdle()")
    parts = [*(f'[data-slot="{slot}"]' for slot in slots), ".round .prompt", ".round #feedback"]
    texts = lab.page.locator(", ".join(parts)).filter(visible=True).all_inner_texts()
    # A lesson's closing questions have no lab.
    if lab.page.locator(".closing.current").count():
        return texts
    return texts, lab.page.evaluate("[window.lab?.getState(), window.lab?.getResult()]")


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
    if not place:
        # Past Safari's limit on changes of address, the last one waits a moment.
        lab.page.wait_for_function("() => location.hash === `#${link}`")
    lab.page.reload()
    assert _shown(lab.ready(), SHOWN[place]) == played, monkey.done[-6:]


@pytest.mark.skipif(not MEASURABLE, reason="needs Linux")
@pytest.mark.long
def test_a_long_drag_does_not_leak(visit, host):
    lab = visit(host.url).ready()
    lab.set(view="residuals")
    before = lab.state["y"][3]
    x, y = lab.pixel_of(3)
    lab.mouse.move(x, y)
    lab.mouse.down()
    held = []
    for frames in (500, 10_000):
        lab.page.evaluate(_GO_ON_DRAGGING, [x, y, frames])
        held.append(private_bytes(lab.page))
    print(held)
    assert lab.state["y"][3] != before
    assert held[1] < 1.1 * held[0]
