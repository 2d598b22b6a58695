// Copying, downloading and opening a tab, each with another way for where a frame forbids it.
import { framed } from "./attention.js";

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const button = (text, onclick, className = "") => element("button", { type: "button", className, onclick }, text);

/** Puts the text of a field on the clipboard or, where that is forbidden, selects it. */
export async function copy(field, status) {
  try {
    await navigator.clipboard.writeText(field.value);
    status.textContent = "Copied.";
  } catch {
    field.hidden = false;
    field.focus({ preventScroll: true });
    field.select();
    status.textContent = "It is selected: copy it with Ctrl+C or ⌘C.";
  }
}

/** Shows text to copy, or an image to save, in a dialog. */
function show(title, advice, content) {
  const status = element("span", { role: "status" });
  const text = typeof content === "string";
  const shown = text ? element("textarea", { value: content, readOnly: true, rows: 6, ariaLabel: title }) : content;
  const buttons = [...(text ? [button("Copy", () => copy(shown, status), "primary")] : []), button("Close", () => dialog.close())];
  const dialog = element(
    "dialog",
    { className: "handover", ariaLabel: title, onclose: () => dialog.remove() },
    element("h2", {}, title),
    element("p", {}, advice),
    shown,
    element("p", { className: "actions" }, ...buttons, status),
  );
  document.body.append(dialog);
  dialog.showModal();
}

async function showFile(name, blob) {
  if (blob.type === "image/png") {
    const reader = new FileReader();
    await new Promise((onload) => Object.assign(reader, { onload }).readAsDataURL(blob));
    show(name, "Right-click or hold the picture, to copy or save it.", element("img", { src: reader.result, alt: "The plot" }));
  } else if (/^text\/|json|xml/.test(blob.type)) {
    show(name, `Copy this into a text editor, and save it as ${name}.`, await blob.text());
  } else show(name, "Open this address in a tab of its own, and download the file there.", location.href);
}

let offered;

/** `content` is a Blob, or text or bytes of the given type. */
export function download(name, content, type = "text/plain") {
  const blob = content instanceof Blob ? content : new Blob([content], { type });
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  if (!framed) return;
  // A sandbox drops a download without a word, so a frame cannot tell whether it worked.
  offered?.remove();
  const answer = (then) => () => (offered.remove(), then?.());
  offered = element(
    "div",
    { className: "banner offer", role: "status" },
    element("p", {}, `If ${name} did not arrive, this course page blocks downloads.`),
    button("Show it here", answer(() => showFile(name, blob)), "primary"),
    button("Dismiss", answer()),
  );
  // Behind a modal dialog nothing can be pressed.
  (document.querySelector("dialog:modal") ?? document.querySelector(".banners")).append(offered);
}

export function openTab(address) {
  if (!open(address)) show("Open in a new tab", "This course page blocks new tabs. Copy the address into one.", address);
}
