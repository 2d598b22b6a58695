// Keeps the focus somewhere useful, and in sight.
import { takeFocus } from "./attention.js";

const STOPS = "a[href], button, input, select, textarea, summary, [tabindex='0']";
// Boxes of a fixed size, whose text may outgrow them.
const SCROLLERS = ".caption, .footnote, .objective[role], .formula, .matrices, .prompt, .solution, .concepts, .scroll";
// Boxes of numbers, which would mislead if they seemed to end where they are cut.
const READOUTS = ".remarks, .card.equations, .card.numbers, .card.weights";
const GAP = 8;

const usable = (element) =>
  element.isConnected &&
  !element.matches(":disabled, details:not([open]) > :not(summary) *") &&
  element.getClientRects().length > 0;

/** The stops for Tab under `root`, in order, with those inside Panel's widgets. */
const stopsIn = (root) =>
  [...root.querySelectorAll("*")].flatMap((element) => {
    if (element.shadowRoot) return element.closest("[data-widget]") && usable(element) ? stopsIn(element.shadowRoot) : [];
    return element.matches(STOPS) && !element.matches("[type=radio]:not(:checked)") && usable(element) ? [element] : [];
  });

const hostOf = (element) => element.getRootNode().host ?? element;
// What last had the focus, and all that was around it, from the inside out.
let trail = [];

/** Once what had the focus is gone, hidden or disabled, its nearest neighbour takes it. */
export function rescueFocus() {
  const [last, ...around] = trail;
  if (!last || ![document.body, last].includes(document.activeElement) || usable(last)) return;
  trail = [];
  for (const box of around.filter((each) => each.isConnected)) {
    const stops = stopsIn(box);
    const follows = (stop) => last.compareDocumentPosition(hostOf(stop)) & Node.DOCUMENT_POSITION_FOLLOWING;
    // Backwards first: what comes after Delete is Clear, and a second Enter must do no harm.
    const near = last.isConnected ? stops.findLast((stop) => !follows(stop)) : null;
    if (stops.length) return takeFocus(near ?? stops[0]);
  }
}

function markCuts() {
  for (const box of document.querySelectorAll(READOUTS)) {
    box.toggleAttribute("data-cut", box.scrollHeight - box.scrollTop - box.clientHeight > 4);
  }
}

/** Text that has to be scrolled must say so, and be reachable by Tab. */
export function offerScrollers() {
  markCuts();
  for (const box of document.querySelectorAll(SCROLLERS)) {
    const scrolls = /auto|scroll/.test(getComputedStyle(box).overflow);
    const overflows = box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
    if (scrolls && overflows) box.tabIndex = 0;
    else if (box !== document.activeElement) box.removeAttribute("tabindex");
  }
}

function covering(element, selector) {
  const own = element.getBoundingClientRect();
  return [...document.querySelectorAll(selector)].filter((cover) => {
    const { left, right, top, bottom } = cover.getBoundingClientRect();
    const meets = left < own.right && right > own.left && top < own.bottom && bottom > own.top;
    return meets && !cover.contains(element) && !element.contains(cover);
  });
}

/** Browsers scroll the focus into the window, but not out from under what is pinned there. */
function uncover(element) {
  if (element.closest("dialog, .sheet, .banners, .skip")) return;
  for (const cover of covering(element, ".pinned, .onward, .foot, dialog[open]")) {
    const [own, over] = [element, cover].map((each) => each.getBoundingClientRect());
    const by = cover.matches(".pinned") ? own.top - over.bottom - GAP : own.bottom - over.top + GAP;
    const atSide = over.height > 0.8 * innerHeight;
    if (!atSide) (cover.closest("html:not([data-embed]) article") ?? window).scrollBy(0, by);
  }
  for (const dialog of covering(element, "dialog[open]")) dialog.dispatchEvent(new Event("cancel"));
  const banners = document.querySelector(".banners");
  if (covering(element, ".banners").length) banners.classList.toggle("lowered");
}

export function followFocus() {
  const resizes = new ResizeObserver(markCuts);
  for (const box of document.querySelectorAll(READOUTS)) {
    resizes.observe(box);
    box.addEventListener("scroll", markCuts);
  }
  addEventListener("pointerdown", () => (trail = []), true);
  addEventListener("focusin", (event) => {
    const { target } = event;
    const path = event.composedPath();
    trail = path.slice(path.indexOf(target)).filter((each) => each instanceof Element);
    for (const menu of document.querySelectorAll("details.menu[open]")) menu.open = menu.contains(target) || !!target.closest("dialog");
    if (path[0].matches(":focus-visible")) requestAnimationFrame(() => target === document.activeElement && uncover(target));
  });
  addEventListener("click", () => requestAnimationFrame(rescueFocus));
  addEventListener("close", rescueFocus, true);
}
