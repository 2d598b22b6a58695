"""Uses the site through WebDriver as a student does: with the pointer and the keys."""

from selenium.webdriver import ActionChains
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE = 120
# The middle of the first thing in sight that matches, shadow roots and all.
_FIND = """const [within, selector, text] = arguments;
    const all = (root) => [...root.querySelectorAll("*")].flatMap(
        (each) => [each, ...(each.shadowRoot ? all(each.shadowRoot) : [])]);
    const found = [...document.querySelectorAll(within)].flatMap(all).find((each) =>
        each.matches(selector) && each.textContent.includes(text) && each.checkVisibility());
    if (!found) return null;
    found.scrollIntoView({block: "nearest", behavior: "instant"});
    const box = found.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];"""
# WebDriver has no console, so the page keeps its own list.
_LISTEN = """window.heard = [];
    const hear = (what) => heard.push(String(what));
    addEventListener("error", (event) => hear(event.message));
    addEventListener("unhandledrejection", (event) => hear(event.reason));
    addEventListener("securitypolicyviolation", (event) => hear(event.violatedDirective));
    console.error = hear;"""


class Visitor:
    def __init__(self, driver, url):
        self.driver, self.url = driver, url
        driver.set_script_timeout(PATIENCE)

    def until(self, script, *arguments):
        wait = WebDriverWait(self.driver, PATIENCE, 0.1)
        return wait.until(
            lambda d: d.execute_script(script, *arguments), f"{script[:80]} {arguments}"
        )

    def open(self, path):
        self.driver.get(self.url + path)
        self._started()

    def reload(self):
        self.driver.refresh()
        self._started()

    def _started(self):
        self.driver.execute_script(_LISTEN)
        status = self.until(
            "return document.documentElement.dataset.lab.match(/ready|failed/)?.[0]"
        )
        assert status == "ready", self.text("body")

    def errors(self):
        return self.driver.execute_script("return heard")

    def settled(self, expression="null"):
        """Its value, once every gesture so far has been answered."""
        return self.driver.execute_script(f"return lab.setState({{}}).then(() => {expression})")

    @property
    def state(self):
        return self.settled("lab.getState()")

    @property
    def result(self):
        return self.settled("lab.getResult()")

    def text(self, selector):
        return self.driver.execute_script(
            "return document.querySelector(arguments[0]).innerText", selector
        )

    def see(self, selector, text="", within="body"):
        return self.until(_FIND, within, selector, text)

    def pixel(self, u, v):
        """The place on screen that is u across and v up the plot."""
        box = self.until(
            "return document.querySelector(arguments[0]).getBoundingClientRect().toJSON()",
            "[data-figure=plot] .area",
        )
        return box["x"] + u * box["width"], box["y"] + (1 - v) * box["height"]

    def pixel_of(self, index):
        s = self.state
        u = (s["x"][index] - s["x_min"]) / (s["x_max"] - s["x_min"])
        return self.pixel(u, (s["y"][index] - s["y_min"]) / (s["y_max"] - s["y_min"]))

    def drag(self, start, end, steps=6):
        chain = ActionChains(self.driver, duration=20)
        pointer = chain.w3c_actions.pointer_action
        pointer.move_to_location(*map(round, start)).pointer_down()
        for k in range(1, steps + 1):
            place = (a + (b - a) * k / steps for a, b in zip(start, end, strict=True))
            pointer.move_to_location(*map(round, place))
        pointer.pointer_up()
        chain.perform()

    def click(self, place):
        self.drag(place, place, steps=0)

    def press(self, text, selector="button", within="body"):
        self.click(self.see(selector, text, within))

    def choose(self, name, label):
        self.press(label, "label", f"[data-widget={name}]")
        self.settled()

    def slide(self, name, pixels):
        x, y = self.see("[role=slider]", within=f"[data-widget={name}]")
        self.drag((x, y), (x + pixels, y))

    def type(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()
