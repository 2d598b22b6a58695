// The panel that gives one plot in words and numbers, with a button for each of its keys.
import { bringIntoView } from "./attention.js";
import { movableIn } from "./keys.js";

/** Returns what to call whenever the page has settled. */
export function followReader(bridge) {
  const dialog = document.querySelector(".reader");
  const { described } = bridge.slots;
  const pad = dialog.querySelector(".pad");
  let name, told;

  function refresh() {
    if (!dialog.open) return;
    const figure = bridge.figures[name];
    if (figure.element.closest("[hidden]")) return dialog.close();
    const movable = movableIn(figure);
    pad.hidden = figure.area.getAttribute("role") !== "application";
    for (const button of pad.querySelectorAll("[data-needs]")) {
      button.hidden = !button.dataset.needs.split(" ").every((need) => movable[need]);
    }
    pad.querySelector("p").textContent = bridge.values["in-hand"]?.text ?? "";
    const layers = Object.values(figure.layers);
    if (told && layers.every((layer, at) => layer === told[at])) return;
    told = layers;
    bridge.send({ type: "describe", figure: name, touched: "described" });
  }

  function open(element) {
    [name, told] = [element.dataset.figure, null];
    described.textContent = "Reading the plot…";
    const { left, right } = element.getBoundingClientRect();
    dialog.classList.toggle("left", left > innerWidth - right);
    dialog.close();
    dialog.show();
    // On a phone it covers the lower half of the screen, so the plot moves above it.
    if (dialog.offsetWidth > 0.9 * innerWidth) bringIntoView(element, "start");
    refresh();
  }

  for (const { element, area } of Object.values(bridge.figures)) {
    element.querySelector("[data-read]").onclick = () => open(element);
    area.addEventListener("keydown", (event) => {
      if (event.key.toLowerCase() !== "t" || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      open(element);
    });
  }
  pad.addEventListener("click", ({ target }) => {
    const { key } = target.closest("[data-key]")?.dataset ?? {};
    const held = key?.startsWith("Arrow") && { [pad.querySelector("select").value]: true };
    for (const type of key ? ["keydown", "keyup"] : []) bridge.figures[name].area.dispatchEvent(new KeyboardEvent(type, { key, ...held }));
  });
  dialog.addEventListener("cancel", () => dialog.close());
  dialog.addEventListener("keydown", ({ key }) => key === "Escape" && dialog.close());
  return refresh;
}
