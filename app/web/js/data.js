// The student's files, the table of points and their dialogs. The worker does all the reading.
import { bringIntoView, takeFocus } from "./attention.js";

const isField = (event) => event.composedPath()[0].matches?.("input:not([type=checkbox], [type=radio]), textarea");

export function listenForData(bridge) {
  listenForFiles(bridge);
  followDialog(bridge, "file-dialog", (dialog) => dialog.showModal());
  followDialog(bridge, "table", (dialog) => {
    dialog.show();
    // On a phone the table covers the lower half of the screen, so the plot moves above it.
    if (dialog.offsetLeft === 0) bringIntoView(bridge.figures.plot.element, "start");
  });
  listenToTable(bridge);

  // A field with an event sends what it holds; a form with `data-change` sends all its fields.
  addEventListener("change", ({ target }) => {
    if (target.matches?.("dialog input[data-event]")) {
      const text = target.type === "checkbox" ? target.checked : target.value;
      bridge.send({ ...JSON.parse(target.dataset.event), text });
    } else if (target.form?.dataset.change) {
      bridge.send({ ...Object.fromEntries(new FormData(target.form)), type: target.form.dataset.change });
    }
  });
}

function listenForFiles(bridge) {
  const part = (name) => document.querySelector(`[data-file="${name}"]`);
  const chooser = part("chooser");

  async function open([file, ...others]) {
    if (!file) return;
    if (others.length) return bridge.say("Nothing was loaded: bring one file at a time.");
    const { name, size } = file;
    const fits = size <= Number(chooser.dataset.mostBytes);
    part("busy").hidden = false;
    await bridge.request({ type: "file", name, size, path: fits ? file : null }).catch(({ message }) => {
      bridge.say(`“${name}” was not loaded. ${message} Your work is unchanged.`);
    });
    part("busy").hidden = true;
  }
  const openText = (text) => open([new File([text], "Pasted table")]);

  part("open").onclick = () => chooser.click();
  chooser.onchange = () => {
    open([...chooser.files]);
    // Otherwise the same file could not be chosen twice.
    chooser.value = "";
  };
  part("paste").onclick = () => part("text").closest("dialog").showModal();
  part("text").form.onsubmit = ({ submitter }) => submitter.value && openText(part("text").value);
  for (const button of [part("open"), part("paste")]) {
    button.addEventListener("click", () => (button.closest("details").open = false));
  }

  addEventListener("paste", (event) => {
    if (isField(event)) return;
    // A spreadsheet puts a picture of the cells on the clipboard too.
    const text = event.clipboardData.getData("text/plain");
    if (/[\t\n]/.test(text.trim())) openText(text);
    else open([...event.clipboardData.files]);
  });

  const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    part("drop").hidden = false;
  });
  addEventListener("dragleave", ({ relatedTarget }) => (part("drop").hidden ||= !relatedTarget));
  addEventListener("drop", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    part("drop").hidden = true;
    open([...event.dataTransfer.files]);
  });
}

/** The dialog is open for as long as the worker gives it something to show. */
function followDialog(bridge, name, show) {
  const dialog = bridge.slots[name];
  bridge.watchers[name] = ({ html }) => {
    if (html && !dialog.open) show(dialog);
    else if (!html && dialog.open) {
      dialog.close();
      if (document.activeElement === document.body) takeFocus(document.querySelector(".data-menu summary"));
    }
  };
  const close = (event) => {
    event.preventDefault();
    bridge.send({ type: "close", part: name });
  };
  dialog.addEventListener("cancel", close);
  dialog.addEventListener("keydown", (event) => event.key === "Escape" && close(event));
}

function listenToTable(bridge) {
  const { table } = bridge.slots;
  let marked = null;
  const mark = (target) => {
    const row = target?.closest("[data-point]");
    const index = row ? Number(row.dataset.point) : null;
    if (index !== marked) bridge.send({ type: "hover", index: (marked = index) });
  };
  for (const entering of ["pointerover", "focusin"]) table.addEventListener(entering, ({ target }) => mark(target));
  for (const leaving of ["pointerleave", "close"]) table.addEventListener(leaving, () => mark(null));

  // As in a spreadsheet, Enter and the vertical arrows keep to the column.
  table.addEventListener("keydown", (event) => {
    const step = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
    const [, row, column] = event.target.id.match(/^cell-(\d+)-(\d+)$/) ?? [];
    const next = step && row && document.getElementById(`cell-${Number(row) + step}-${column}`);
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.select();
  });
  table.addEventListener("submit", async (event) => {
    if (event.target.id !== "new-point") return;
    event.preventDefault();
    event.stopPropagation();
    const typed = Object.fromEntries(new FormData(event.target));
    await bridge.request({ ...typed, type: "table-add" }).catch(({ message }) => bridge.say(`That changed nothing: ${message}.`));
    (table.querySelector("tfoot [aria-invalid]") ?? table.querySelector("tfoot input"))?.focus();
  });
}
