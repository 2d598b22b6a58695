"""Uses the lab page as a student does: with the mouse, the keys and the visible labels."""

from app.lab import link

DESKTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def fragment(state):
    return "#" + link.write(state)


class Lab:
    def __init__(self, page):
        """`page` is a Playwright page, or a frame of one."""
        self.page = page
        self.mouse = getattr(page, "page", page).mouse

    def ready(self):
        self.page.wait_for_selector("html[data-lab=ready]", state="attached")
        return self

    @property
    def state(self):
        """The state once every gesture so far has been answered."""
        return self.page.evaluate("lab.setState({}).then(lab.getState)")

    @property
    def result(self):
        return self.page.evaluate("lab.setState({}).then(lab.getResult)")

    def set(self, **values):
        self.page.evaluate("values => lab.setState(values)", values)

    def text(self, slot):
        self.set()
        return self.page.locator(f'[data-slot="{slot}"]').inner_text()

    def pixel(self, u, v, figure="plot"):
        """The place on screen that is u across and v up a figure."""
        box = self.page.locator(f'[data-figure="{figure}"] .area').bounding_box()
        return box["x"] + u * box["width"], box["y"] + (1 - v) * box["height"]

    def pixel_of(self, index, state=None):
        s = state or self.state
        u = (s["x"][index] - s["x_min"]) / (s["x_max"] - s["x_min"])
        return self.pixel(u, (s["y"][index] - s["y_min"]) / (s["y_max"] - s["y_min"]))

    def drag(self, start, end, steps=8):
        self.mouse.move(*start)
        self.mouse.down()
        self.mouse.move(*end, steps=steps)
        self.mouse.up()

    def widget(self, name):
        return self.page.locator(f'[data-widget="{name}"]')

    def choose(self, name, label):
        self.widget(name).get_by_role("radio", name=label).check()

    def handle_of(self, name):
        box = self.widget(name).get_by_role("slider").bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def slide(self, name, pixels):
        x, y = self.handle_of(name)
        self.drag((x, y), (x + pixels, y))

    def press(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def drawn(self, layer, figure="plot"):
        """The columns that Bokeh holds for one layer of a figure."""
        return self.page.evaluate(
            """([figure, layer]) => {
                const within = document.querySelector(`[data-figure="${figure}"]`);
                const view = Bokeh.index.roots.find(view => within.contains(view.el));
                const {data} = view.model.document.get_model_by_name(layer);
                const plain = part => typeof part === "object" ? Array.from(part, plain) : part;
                return Object.fromEntries(Object.entries(data).map(([k, v]) => [k, plain(v)]));
            }""",
            [figure, layer],
        )
