// The quiz page: its plot, its clock, its focus, and what it keeps.
import { followAddress } from "./address.js";
import { followAnswers } from "./asking.js";
import { bringIntoView, takeFocus } from "./attention.js";
import { Bridge } from "./bridge.js";
import { recolour } from "./figure.js";
import { arrival, followFrame } from "./framing.js";
import { copy } from "./handover.js";
import { assignment, followLms } from "./lms.js";
import { listenToPointer } from "./pointer.js";
import * as storage from "./progress.js";
import { followTheme } from "./theme.js";

const { config } = window.boot;
const bridge = new Bridge();
const { send, figures, slots, watchers } = bridge;

const situation = () => ({
  fragment: location.hash.slice(1),
  address: location.href.split(/[?#]/)[0],
  lessons: config.lessons,
  stored: storage.stored(),
  draft: storage.draft(),
  ...assignment(),
});
bridge.resume = () => ({ ...situation(), unsaved: bridge.values.save?.records, visit: arrival(bridge) });

listenToPointer("plot", figures.plot, send, () => null);
followTheme(recolour);
followFrame(bridge, { page: "quiz", back: "Back to the set round" });
bridge.start({ type: "start", ...situation(), visit: arrival() });
followAddress(bridge);
// Built while Python loads, so that the first question with a plot is as quick as the rest.
figures.plot.built;

followAnswers(bridge);
followLms(bridge);

// A new question, a verdict or a summary takes the focus, so that it is read out and Tab goes on from it.
watchers.screen = ({ showing: [place, answered] }) =>
  queueMicrotask(() => {
    if (document.documentElement.dataset.lab !== "ready" && !place) return;
    const target = answered ? document.getElementById("feedback") : document.querySelector("main > :not([hidden]) h2");
    if (!answered) scrollTo(0, 0);
    takeFocus(target);
    if (answered && target) bringIntoView(target);
  });

// The second half of a double click must not answer the question that the first half brought.
let clickedOn;
addEventListener("click", (event) => {
  const showing = bridge.values.screen?.showing;
  if (event.detail < 2) clickedOn = showing;
  else if (showing !== clickedOn && event.target.closest(".question button")) event.stopPropagation();
}, { capture: true });

const chooser = slots.home.querySelector("[type=file]");
chooser.addEventListener("change", async () => {
  // One byte too many is enough for the worker to refuse it by.
  const text = await chooser.files[0]?.slice(0, config.largestFile + 1).text();
  chooser.value = "";
  if (text !== undefined) send({ type: "quiz-import", text });
});

const PRESSES = {
  import: () => chooser.click(),
  print: () => print(),
  erase() {
    storage.erase();
    send({ type: "erased" });
  },
  copy: (button) => copy(slots.sharing.querySelector(".address"), button),
};
addEventListener("click", ({ target }) => {
  const button = target.closest?.("button");
  for (const name in button?.dataset) PRESSES[name]?.(button);
});
