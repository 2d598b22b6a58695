// What keyboards and screen readers need of every live page. None of it runs during a gesture.
import { followFocus, offerScrollers, rescueFocus } from "./focus.js";
import { showKeys } from "./keys.js";
import { followReader } from "./reader.js";
import { Announcer, labelFormulas } from "./speech.js";

// Milliseconds without a change, after which a result has settled.
const CALM = 300;

export function followAccess(bridge) {
  const announcer = new Announcer(document.querySelector("[data-announcer]"));
  const refreshReader = followReader(bridge);
  let held = false;
  let greeted = false;
  // Whether the page has led the focus to a new heading, from which the student will read on.
  let led = false;
  let timer;

  function settle() {
    if (held || bridge.channel.unanswered.length || bridge.values.work?.unfinished) return;
    if (document.documentElement.dataset.lab !== "ready") return;
    labelFormulas();
    offerScrollers();
    const texts = ["in-hand", "outcome"].map((name) => bridge.values[name]?.text ?? "");
    announcer.update(texts, led || !greeted);
    if (!greeted) announcer.say("Ready.");
    [greeted, led] = [true, false];
    announcer.region.removeAttribute("data-stirring");
    refreshReader();
  }

  function changed() {
    if (held) return;
    Object.values(bridge.figures).forEach(showKeys);
    for (const [name, widget] of Object.entries(bridge.widgets)) widget.speak(bridge.values[`${name}:value`]?.text);
    rescueFocus();
    announcer.region.toggleAttribute("data-stirring", true);
    clearTimeout(timer);
    timer = setTimeout(settle, CALM);
  }

  addEventListener("lab:update", changed);
  addEventListener("resize", changed);
  addEventListener("pointerdown", () => (held = true), true);
  addEventListener("keydown", ({ repeat, key }) => (held ||= repeat && key.startsWith("Arrow")), true);
  // A menu or a list of options swallows the end of the press that opened it.
  addEventListener("pointermove", ({ buttons }) => held && !buttons && letGo(), true);
  for (const ending of ["pointerup", "pointercancel", "keyup", "contextmenu", "change"]) addEventListener(ending, letGo, true);
  addEventListener("focusin", ({ target }) => (led ||= target.matches("main :is(h2, h3)")));

  function letGo() {
    held = false;
    changed();
  }

  labelFormulas();
  followFocus();
  followHelp();
  addEventListener("keydown", ({ key }) => key === "Escape" && document.querySelector("[data-slot=banner]:not([hidden]) button")?.click());
}

function followHelp() {
  const sheet = document.querySelector(".help");
  for (const button of document.querySelectorAll("[data-help]")) button.onclick = () => sheet.showModal();
  addEventListener("keydown", (event) => {
    const typing = event.composedPath()[0].matches?.("textarea, select, input:not([type=checkbox], [type=radio], [type=range])");
    if (event.key !== "?" || typing || sheet.open || !sheet.querySelector("[type=checkbox]").checked) return;
    event.preventDefault();
    sheet.showModal();
  });
}
