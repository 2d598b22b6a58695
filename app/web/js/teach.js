// The instructors' page: its fields, its preview and its QR code.
import { followAddress } from "./address.js";
import { Bridge } from "./bridge.js";
import { copy, download } from "./handover.js";
import { followPreview } from "./preview.js";
import { listenToCards } from "./scorm-cards.js";
import { followTheme } from "./theme.js";

const bridge = new Bridge();
const { send, slots, values, watchers } = bridge;
const situation = () => ({
  fragment: values.link?.fragment ?? location.hash.slice(1),
  site: new URL("../", location.href).href,
  lessons: window.boot.config.lessons,
});

// A title is taken as it is typed, and a number once it is whole.
for (const type of ["input", "change"]) {
  addEventListener(type, ({ target }) => {
    const { name, value } = target;
    if (!target.closest?.(".choosing [data-slot], .preview") || (name === "name") !== (type === "input")) return;
    send({ type: "teach-choose", name, value, on: target.type !== "checkbox" || target.checked });
  });
}

const settled = () => bridge.request({ type: "continue" });
const copied = document.querySelector("[data-copied]");
for (const button of document.querySelectorAll(".handout [data-copy]")) {
  const field = slots[button.dataset.copy];
  field.addEventListener("focus", () => field.select());
  button.addEventListener("click", async () => {
    if (bridge.channel.unanswered.length) await settled();
    await copy(field, copied);
  });
}
watchers["embed-code"] = () => (copied.textContent = "");

const dialog = document.querySelector("dialog.code");
document.querySelector("[data-show-code]").addEventListener("click", async () => {
  await bridge.request({ type: "teach-code", showing: true });
  dialog.showModal();
});
dialog.addEventListener("close", () => {
  if (document.fullscreenElement) document.exitFullscreen();
  send({ type: "teach-code", showing: false });
});
const PRESSES = {
  fill: () => slots.code.requestFullscreen(),
  save: () => download("qr-code.svg", new XMLSerializer().serializeToString(slots.code.firstChild), "image/svg+xml"),
  close: () => dialog.close(),
};
dialog.addEventListener("click", ({ target }) => {
  if (document.fullscreenElement) document.exitFullscreen();
  else PRESSES[target.dataset.code]?.();
});
dialog.querySelector("[data-code=fill]").hidden = !document.fullscreenEnabled;

followTheme();
followPreview(bridge, document.querySelector(".stand"));
listenToCards(bridge);
bridge.resume = situation;
bridge.start({ type: "start", ...situation() });
if (innerWidth < 600) send({ type: "teach-choose", name: "width", value: "320" });
followAddress(bridge, (type) => ({ type, fragment: location.hash.slice(1) }));
