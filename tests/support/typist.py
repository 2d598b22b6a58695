"""Works through a lesson with no pointer: Tab to each control or plot, then its keys."""

from app.lab import steering
from app.lab.desk import Desk
from app.lab.events import update
from app.lab.kinds import Choice, Switch, Text
from app.lab.lessons import showing
from app.lab.scene import Scene
from app.lab.state import CONTROLS
from tests.support.access import activate, tab_to
from tests.support.lessons import Reader

STEPS = {"Shift+": 0.05, "": 0.01, "Alt+": 0.002}


class Typist(Reader):
    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def open(self, lesson, section):
        """As Back and Forward do, which spares a start of Python."""
        self.page.evaluate(
            "to => (history.pushState(null, '', to), dispatchEvent(new Event('popstate')))",
            f"../{lesson.slug}/#{section.step.id}",
        )
        self.page.locator(f'[data-lesson="{lesson.slug}"]').wait_for()
        self.expect_step(section.step.id)

    def follow(self, name):
        activate(self.page, self.step.get_by_role("link", name=name, exact=True))

    def do(self, section):
        step = section.step
        if section.options:
            activate(self.page, self.step.locator('.guess[data-right="true"]'))
        desk = Desk(step.state())
        for action in () if section.options else step.solve:
            events, before = showing.events_of(action, step, desk), desk.state
            for event in events:
                desk = update(desk, event)
            for name, value in action.get("set", {}).items():
                self._set(name, value, showing.present(step, desk, Scene(desk.state)).parts)
            if "set" not in action:
                self._on_the_plot(action, before, events[0], events[-2])
            self.set()
        self.set()

    def _to_plot(self, figure="plot"):
        tab_to(self.page, self.page.locator(f'[data-figure="{figure}"] .area'))

    def _on_the_plot(self, action, state, first, last):
        ((kind, details),) = action.items()
        self._to_plot(details[0] if kind == "press" else "plot")
        start = first["u"], first["v"]
        if kind == "add":
            self.keys("Escape", "Enter")
            start = 0.5, 0.5
        elif kind == "press":
            picture = first["picture"]
            held = steering.stops(picture)[0].place
            start = (
                (picture.x.fraction(held[0]), picture.y.fraction(held[1])) if held else (0.5, 0.5)
            )
        else:
            rank = state.x.argsort(kind="stable").tolist().index(details[0])
            self.keys("Escape", *("n" * (rank + 1) if kind == "move" else "h" * (2 * rank + 1)))
        self.nudge(last["u"] - start[0], "Left", "Right")
        self.nudge(last["v"] - start[1], "Down", "Up")

    def nudge(self, by, *ways):
        left = abs(by) + 0.001
        for held, size in STEPS.items():
            count, left = divmod(left, size)
            self.keys(*[f"{held}Arrow{ways[bool(by > 0)]}"] * int(count))

    def _set(self, name, value, parts):
        kind = CONTROLS[name].kind
        if name == "turn":
            self._to_plot()
            return self.nudge(0.3, "Left", "Right")
        tab_to(self.page, self.widget(name))
        if isinstance(kind, Choice):
            labels = list(kind.labels)
            return self.keys(
                *["ArrowRight"]
                * ((labels.index(value) - labels.index(self.state[name])) % len(labels))
            )
        if isinstance(kind, Switch):
            return self.keys(*["Space"] * (self.state[name] != value))
        if isinstance(kind, Text):
            self.keys("ControlOrMeta+a")
            self.page.keyboard.type(value)
            return self.keys("Enter")
        slider = self.widget(name).get_by_role("slider")
        now, step = slider.evaluate(
            """handle => {
                const {noUiSlider} = handle.closest(".noUi-target");
                return [noUiSlider.get(true), noUiSlider.options.step];
            }"""
        )
        steps = round((parts[name]["value"] - now) / step)
        pages, singles = divmod(abs(steps), 5)
        way = "Up" if steps > 0 else "Down"
        return self.keys(*[f"Page{way}"] * pages, *[f"Arrow{way}"] * singles)
