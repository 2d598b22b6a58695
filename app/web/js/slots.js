// The page's own HTML: named elements that the worker fills, and buttons that send it events.
import morphdom from "morphdom";
import { takeFocus } from "./attention.js";

const morphing = {
  childrenOnly: true,
  onBeforeElUpdated(from, to) {
    // What the student has opened or is typing outlives a live update around it.
    if (from.matches("details")) to.open = from.open;
    if (from === document.activeElement && from.matches("input, textarea")) to.value = from.value;
    return !from.isEqualNode(to);
  },
};

export function fill(element, properties) {
  for (const [property, value] of Object.entries(properties)) {
    if (property === "text") element.textContent = value;
    else if (property !== "html") element[property] = value;
    else {
      const hadFocus = element.contains(document.activeElement);
      morphdom(element, `<div>${value}</div>`, morphing);
      if (hadFocus && !element.contains(document.activeElement)) {
        takeFocus(element.querySelector(":is(button, input):enabled"));
      }
    }
  }
}

export function listenToButtons(send) {
  addEventListener("click", (event) => {
    const { target } = event;
    const path = event.composedPath();
    const button = target.closest?.("button[data-event]");
    if (button) send(JSON.parse(button.dataset.event));
    for (const menu of document.querySelectorAll("details.menu[open]")) {
      if (button?.matches(".sheet > button") || !path.includes(menu)) menu.open = false;
    }
  });
  addEventListener("input", ({ target }) => {
    if (!target.matches?.("input[type=range][data-event]")) return;
    // A finger gives it no focus, and without that a late reply would move it back.
    target.focus({ preventScroll: true });
    send({ ...JSON.parse(target.dataset.event), value: target.valueAsNumber, held: true });
  });
  addEventListener("submit", (event) => {
    const form = event.target;
    if (!form.dataset.event) return;
    event.preventDefault();
    const data = new FormData(form);
    // Checkboxes that share a name arrive as one value, joined by commas.
    const fields = [...data.keys()].map((name) => [name, data.getAll(name).join()]);
    send({ ...JSON.parse(form.dataset.event), ...Object.fromEntries(fields) });
  });
  addEventListener("keydown", ({ key, target }) => {
    const menu = key === "Escape" && target.closest?.("details.menu[open]");
    if (!menu) return;
    menu.open = false;
    menu.querySelector("summary").focus();
  });
}
