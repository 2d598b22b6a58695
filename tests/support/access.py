"""Audits a page as it stands, and uses it with the keys alone."""

from functools import cache

from app.publish.downloads import npm
from tests.support.driver import PHONE

AXE = npm(
    "axe-core",
    "axe-core",
    "4.14.1",
    "e6b0ce02b84d892e2e33e403485e7f3d6c29e2be6df65daf44d89ba564139745",
)
RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
UPRIGHT, SIDEWAYS = PHONE["viewport"], {"width": 844, "height": 390}
NARROWEST, ZOOMED = {"width": 320, "height": 568}, {"width": 683, "height": 384}
FINGER = 34
# Every picture of every companion view.
VIEWS = [
    {"view": "weights"},
    {"view": "loss"},
    {"view": "loss", "loss_side": "prior"},
    {"view": "algebra"},
    {"view": "basis"},
    {"view": "basis", "basis_picture": "path"},
    {"view": "generalisation"},
    {"view": "generalisation", "generalisation_picture": "penalty"},
    {"view": "generalisation", "generalisation_picture": "resample", "truth": "wave"},
    {"view": "uncertainty"},
    {"view": "generalisation", "generalisation_picture": "growth", "truth": "wave"},
    {"view": "residuals"},
    {"view": "optimiser", "basis": "formula"},
    {"view": "algebra", "algebra_picture": "eigenvalues"},
    {"view": "algebra", "algebra_picture": "projection", "x": [-1, 0, 1], "y": [0, 1, 0.5]},
]
# What WCAG 1.4.12 says a reader may ask for.
SPACING = """* { line-height: 1.5 !important; letter-spacing: .12em !important;
    word-spacing: .16em !important } p { margin-bottom: 2em !important }"""

_HELPERS = """
    const all = (root = document) => [...root.querySelectorAll("*")].flatMap(
        each => [each, ...(each.shadowRoot ? all(each.shadowRoot) : [])]);
    const seen = each => each.checkVisibility({visibilityProperty: true})
        && !each.closest(".unseen, .skip");
    const named = each => `${each.localName}.${each.className.baseVal ?? each.className} `
        + (each.ariaLabel ?? each.textContent).trim().slice(0, 40);
    let focused = document.activeElement;
    while (focused.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
"""


def _ask(page, body, argument=None):
    return page.evaluate(f"async argument => {{ {_HELPERS} {body} }}", argument)


@cache
def _axe_source():
    return (AXE.folder() / "axe.min.js").read_text(encoding="utf-8")


def settled(page):
    """Waits until the page has answered all that was done, and has come to rest."""
    page.evaluate("() => window.lab?.setState({}).catch(() => {})")
    page.wait_for_selector("[data-announcer]:not([data-stirring])", state="attached")


def violations(page, within="html", rules=None):
    """What axe-core finds: WCAG 2.2 A and AA and its best practices, or just some rules."""
    if not page.evaluate("!!window.axe"):
        page.evaluate(_axe_source())
    only = {"type": "rule", "values": rules} if rules else {"type": "tag", "values": RULES}
    return _ask(
        page,
        """const options = {runOnly: argument.only, resultTypes: ["violations"]};
        const {violations} = await axe.run(argument.within, options);
        return violations.flatMap(({id, nodes}) => nodes.map(
            node => `${id}: ${node.target} ${node.failureSummary}`));""",
        {"within": within, "only": only},
    )


def in_both_themes(page, within="html"):
    """Only colours differ in the dark, so only the rules on colour run again."""
    found = violations(page, within)
    page.emulate_media(color_scheme="dark")
    found += violations(page, within, ["color-contrast", "link-in-text-block"])
    page.emulate_media(color_scheme="light")
    return found


def overflowing(page):
    """What makes the page scroll sideways, and each box that cuts its own text off."""
    return _ask(
        page,
        """const {scrollWidth, clientWidth} = document.documentElement;
        const cuts = each => {
            const {overflowX, overflowY, contain, textOverflow} = getComputedStyle(each);
            const clips = way => way === "hidden" || (way === "visible" && contain === "strict");
            return textOverflow !== "ellipsis" && each.innerText?.trim() && (
                (clips(overflowX) && each.scrollWidth > each.clientWidth + 2)
                || (clips(overflowY) && each.scrollHeight > each.clientHeight + 4));
        };
        const shown = [...document.body.querySelectorAll("*")].filter(seen);
        const out = shown.filter(each => each.getBoundingClientRect().right > clientWidth + 1);
        const wide = scrollWidth > clientWidth || innerWidth > argument;
        return [...(wide ? ["the page", ...out.slice(0, 4).map(named)] : []),
            ...shown.filter(cuts).map(named)];""",
        page.viewport_size["width"],
    )


def small_targets(page):
    """Controls too small for a finger. A link within a sentence is as large as its words."""
    return _ask(
        page,
        """const controls = "button, summary, select, input, a[href], .noUi-touch-area";
        return all().filter(each => each.matches(controls) && !each.matches("p a") && seen(each))
            .filter(each => {
                const beside = each.type === "checkbox" && each.nextElementSibling;
                return ![each, each.closest("label"), beside].some(box => {
                    const {width, height} = box?.getBoundingClientRect?.() ?? {};
                    return Math.min(width, height) >= argument;
                });
            }).map(named);""",
        FINGER,
    )


def focus(page):
    """What has the focus: its name, whether it is outlined, and whether any of it is uncovered."""
    return _ask(
        page,
        """await new Promise(requestAnimationFrame);
        const drawn = focused.matches("[type=radio]") ? focused.nextElementSibling : focused;
        const {left, top, width, height} = focused.getBoundingClientRect();
        const host = document.activeElement;
        const uncovered = [0.1, 0.5, 0.9].some(part => {
            const x = left + Math.min(width, innerWidth) / 2;
            return host.contains(document.elementFromPoint(x, top + part * height));
        });
        return {name: named(focused), lost: focused === document.body, uncovered,
            outlined: getComputedStyle(drawn).outlineStyle !== "none"};""",
    )


def tab_round(page, key="Tab", most=150):
    """Every stop from here until the focus leaves the page, as it must."""
    stops = []
    for _ in range(most):
        page.keyboard.press(key)
        if (stop := focus(page))["lost"]:
            return stops
        stops.append(stop)
    raise AssertionError(f"the focus is trapped around {stops[-1]['name']}")


def tab_to(page, target, most=120):
    """Presses Tab until the focus is on a locator's element, or inside it."""
    element = target.first.element_handle()
    for _ in range(most):
        if element.evaluate("element => element.matches(':focus, :focus-within')"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {target}")


def activate(page, target, key="Enter"):
    tab_to(page, target)
    page.keyboard.press(key)


def listen(page):
    """Returns a function that gives what has been announced since it was last called."""
    settled(page)
    page.evaluate(
        """() => {
            window.listening?.disconnect();
            window.heard = [];
            window.listening = new MutationObserver(changes => heard.push(...changes.flatMap(
                ({addedNodes}) => [...addedNodes].map(node => node.textContent))));
            const live = "[aria-live], [role=status], [role=alert]";
            for (const region of document.querySelectorAll(live)) {
                listening.observe(region, {childList: true, subtree: true});
            }
        }"""
    )

    def heard():
        settled(page)
        return page.evaluate("heard.splice(0)")

    return heard


def swipe(page, start, end, steps=6, lift=True):
    """A real finger, which may scroll the page."""
    touch = page.context.new_cdp_session(page)
    for step in range(steps + 1):
        x, y = (a + (b - a) * step / steps for a, b in zip(start, end, strict=True))
        kind = "touchMove" if step else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    if lift:
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
