"""Works through a lesson as a student does, doing each task with the mouse and keys."""

from app.lab.desk import Desk
from app.lab.events import update
from app.lab.kinds import Choice, Switch, Text
from app.lab.lessons import showing
from app.lab.scene import Scene
from app.lab.state import CONTROLS
from tests.support.driver import Lab


class Reader(Lab):
    @property
    def step(self):
        return self.page.locator(".step.current")

    @property
    def after(self):
        return self.step.locator(".after")

    def expect_step(self, name, live=True):
        self.page.locator(f"#{name}.current").wait_for()
        if live:
            self.set()

    def follow(self, name):
        self.step.get_by_role("link", name=name, exact=True).click()

    def unfold(self):
        while (unfold := self.step.locator("[data-unfold]:visible")).count():
            unfold.first.click()

    def give_up_on(self, count):
        for _ in range(count):
            self.step.get_by_role("button", name="Show me").click()
            self.step.locator("[data-event*=quiz-go]").click()
            self.set()
        self.step.get_by_text(f"0 of {count} right").wait_for()

    def do(self, section):
        step = section.step
        if section.options:
            self.step.locator('.guess[data-right="true"]').click()
        desk = Desk(step.state())
        for action in () if section.options else step.solve:
            events = showing.events_of(action, step, desk)
            for event in events:
                desk = update(desk, event)
            for name, value in action.get("set", {}).items():
                self._operate(name, value, showing.present(step, desk, Scene(desk.state)).parts)
            if "set" not in action:
                self._gesture(action["press"][0] if "press" in action else "plot", events[:-1])
            self.set()
        self.set()

    def _gesture(self, figure, events):
        self.page.locator(f'[data-figure="{figure}"]').scroll_into_view_if_needed()
        places = [self.pixel(event["u"], event["v"], figure) for event in events]
        self.drag(places[0], places[-1], steps=2)

    def _operate(self, name, value, parts):
        kind = CONTROLS[name].kind
        if name == "turn":
            self.drag(self.pixel(0.3, 0.5), self.pixel(0.7, 0.5), steps=2)
        elif isinstance(kind, Choice):
            self.choose(name, kind.labels[value])
        elif isinstance(kind, Switch):
            self.widget(name).get_by_role("checkbox").set_checked(value)
        elif isinstance(kind, Text):
            self.widget(name).get_by_role("textbox").fill(value)
            self.page.keyboard.press("Enter")
        else:
            slider = parts[name]
            along = (slider["value"] - slider["start"]) / (slider["end"] - slider["start"])
            self.widget(name).scroll_into_view_if_needed()
            rail = self.widget(name).locator(".noUi-base").bounding_box()
            start = self.handle_of(name)
            self.drag(start, (rail["x"] + along * rail["width"], start[1]), steps=2)
