// The quiz page: its plot, its clock, its focus, and what it keeps.
import { followAddress } from "./address.js";
import { followAnswers } from "./asking.js";
import { Bridge } from "./bridge.js";
import { recolour } from "./figure.js";
import { listenToKeys, listenToPointer } from "./pointer.js";
import * as storage from "./progress.js";
import { followTheme } from "./theme.js";

const { config } = window.boot;
const bridge = new Bridge();
const { send, figures, slots, watchers } = bridge;

const situation = () => ({
  fragment: location.hash.slice(1),
  address: location.href.split("#")[0],
  lessons: config.lessons,
  stored: storage.stored(),
  draft: storage.draft(),
});
bridge.resume = situation;

listenToPointer("plot", figures.plot, send, () => null);
listenToKeys(figures.plot, send);
followTheme(recolour);
bridge.start({ type: "start", ...situation() });
followAddress(bridge);
// Built while Python loads, so that the first question with a plot is as quick as the rest.
figures.plot.built;

followAnswers(bridge);

// A new question, a verdict or a summary takes the focus, so that it is read out and Tab goes on from it.
watchers.screen = ({ showing: [place, answered] }) =>
  queueMicrotask(() => {
    if (document.documentElement.dataset.lab !== "ready" && !place) return;
    const target = answered ? document.getElementById("feedback") : document.querySelector("main > :not([hidden]) h2");
    if (!answered) scrollTo(0, 0);
    target?.focus({ preventScroll: true });
    if (answered) target?.scrollIntoView({ block: "nearest" });
  });

// The second half of a double click must not answer the question that the first half brought.
let clickedOn;
addEventListener("click", (event) => {
  const showing = bridge.values.screen?.showing;
  if (event.detail < 2) clickedOn = showing;
  else if (showing !== clickedOn && event.target.closest(".question button")) event.stopPropagation();
}, { capture: true });

watchers.download = ({ file: [, text] }) => {
  if (!text) return;
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: "likelihood-lab-progress.json" }).click();
};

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
  async copy(button) {
    slots.sharing.querySelector(".address").select();
    const copied = await navigator.clipboard?.writeText(button.dataset.copy).then(() => true, () => false);
    button.textContent = copied ? "Copied" : "Selected: now copy it";
  },
};
addEventListener("click", ({ target }) => {
  const button = target.closest?.("button");
  for (const name in button?.dataset) PRESSES[name]?.(button);
});
