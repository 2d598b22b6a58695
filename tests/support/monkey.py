"""Does random things to a page, with the real mouse and keys."""

import re
from random import Random

_TARGETS = """() => {
    const usable = `button:enabled, summary, select, textarea, input:enabled, [role=slider], .area,
        a[href^="#"]:not([target]), [data-next-lesson]`;
    // These leave the page, or open a window of the browser's own.
    const elsewhere = `[data-print], [data-import], [data-file=open], [data-event*=export],
        [data-export]:not([data-export=python], [data-export=link])`;
    const within = (root) => [
        ...root.querySelectorAll(usable),
        ...[...root.querySelectorAll("[data-widget] > *")].flatMap((host) =>
            host.shadowRoot ? [...host.shadowRoot.querySelectorAll(usable)] : []),
    ];
    return within(document).flatMap((element) => {
        const {x, y, width, height} = element.getBoundingClientRect();
        const top = element.getRootNode().elementFromPoint(x + width / 2, y + height / 2);
        if (!width || !element.contains(top) || element.matches(elsewhere)) return [];
        const kind = element.matches(".area") ? "plot"
            : element.matches("[role=slider], [type=range]") ? "slider"
            : element.matches("select") ? "menu"
            : element.matches("[type=text], textarea, [inputmode]") ? "text" : "button";
        const name = element.ariaLabel || element.textContent || element.parentElement.textContent;
        const onward = element.matches(".primary, .next");
        return [{kind, name: name.trim().slice(0, 40), box: [x, y, width, height], onward}];
    });
}"""
WATCH_WORKER = """
    let [asked, waiting] = [0, false];
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
        if (!message.request) {
            this.addEventListener("message", ({data}) => (waiting &&= !data.text && !data.error));
            this.addEventListener("message", ({data}) => {
                window.link = data.text?.match(/\\["link","fragment","(.*?)"]/)?.[1] ?? window.link;
            });
        }
        [asked, waiting] = [asked + 1, true];
        post.call(this, message);
    };
    window.untilIdle = async () => {
        for (let before; waiting || before !== asked; ) {
            before = asked;
            for (const _ of "..") await new Promise(requestAnimationFrame);
        }
    };
"""
_WORDS = (
    *("", "0", "1", "-2,5", "1/3", "1e308", "1e-300", "7", "x", "x, x^2, sin(x)", "log(x)", "1/x"),
    *("a*exp(b*x)", "a/(x-b)", "sqrt(a+x)", "a=1", "<b>&\"'", "((", "x^x^x", "0.5", "12"),
)
_KEYS = (
    *("Enter", "Delete", "n", "p", "ArrowUp", "ArrowLeft", "Shift+ArrowDown", "Escape", "+", "-"),
    *("0", "h", "Control+z", "Control+Shift+z"),
)
# R² is called undefined, in its row of the scores, where y does not vary; so is a
# curve or a term, in a message that says where.
_NONSENSE = re.compile(
    r"\b(nan|NaN|inf|Infinity|null)\b|\[object|[-−]0\.0+(?![\d.])"
    r"|(?<!\t)undefined(?! or too large| at point|, as is a curve)"
)


class Monkey:
    def __init__(self, lab, seed):
        self.lab, self.page, self.random = lab, lab.page, Random(seed)
        self.done = []

    def play(self, count):
        for _ in range(count):
            self._act()
            # Half of the actions land while the worker is still busy with the one before.
            if self.random.random() < 0.5:
                self.settle()
        self.settle()

    def settle(self):
        self.page.evaluate("untilIdle()")
        text = self.page.locator("body").inner_text()
        found = _NONSENSE.search(text) or re.search("Python stopped", text)
        assert not found, (text[max(found.start() - 80, 0) : found.end() + 80], self.done[-6:])

    def _act(self):
        targets = self.page.evaluate(_TARGETS)
        if not targets or self.random.random() < 0.06:
            self.page.mouse.wheel(0, self.random.choice((-600, 300)))
            return self.page.keyboard.press("Escape")
        weights = [{"plot": 6, "menu": 4}.get(t["kind"], 1) + 4 * t["onward"] for t in targets]
        (target,) = self.random.choices(targets, weights)
        self.done.append((target["kind"], target["name"]))
        x, y, width, height = target["box"]
        return getattr(self, f"_{target['kind']}")((x + width / 2, y + height / 2), width, height)

    def _button(self, at, *_):
        self.page.mouse.click(*at)

    def _slider(self, at, *_):
        self.lab.drag(at, (at[0] + self.random.uniform(-150, 150), at[1]), steps=2)

    def _menu(self, at, *_):
        self._button(at)
        key = self.random.choice(("ArrowDown", "ArrowDown", "ArrowUp"))
        for each in [key] * self.random.randint(1, 4) + ["Enter"]:
            self.page.keyboard.press(each)

    def _text(self, at, *_):
        self.page.mouse.click(*at, click_count=3)
        self.page.keyboard.insert_text(self.random.choice(_WORDS))
        self.page.keyboard.press("Enter")

    def _plot(self, at, width, height):
        start, end = (
            (
                at[0] + self.random.uniform(-w, w) * width,
                at[1] + self.random.uniform(-w, w) * height,
            )
            for w in (0.48, 0.55)
        )
        self.lab.drag(start, end, steps=2)
        for key in self.random.choices(_KEYS, k=self.random.choice((0, 0, 3))):
            self.page.keyboard.press(key)
