// The cards that make files for an LMS: fetches what the worker asks for, and hands over the result.
import { download } from "./handover.js";

async function fetched(path, options) {
  const response = await fetch(new URL(`../${path}`, location.href), options).catch(() => null);
  const blob = response?.ok && (await response.blob().catch(() => null));
  if (!blob) throw new Error(`${path} could not be fetched whole; check your connection, and reload this page`);
  return blob;
}

async function makePackage(bridge, fields, pressed, tell) {
  const { files: hashes } = JSON.parse(await (await fetched("files.json", { cache: "no-cache" })).text());
  const files = {};
  const event = { ...fields, type: "scorm-make", thin: pressed === "thin", same_numbers: "same_numbers" in fields, listed: Object.keys(hashes) };
  for (;;) {
    await bridge.request({ ...event, files: { ...files } });
    const { wanted } = bridge.values.made;
    if (!wanted.length) return;
    tell("Fetching its files…");
    // Each hash ties its file to this one version of the site.
    const take = async (path) => (files[path] = await fetched(path, { integrity: hashes[path], cache: "no-cache" }));
    await Promise.all(wanted.map(take));
    tell("Packing…");
  }
}

async function makeQuestions(bridge, fields, form, tell) {
  await bridge.request({ ...fields, type: "bank-make", form });
  while (!bridge.values.made.file) {
    tell(bridge.values.made.progress);
    await bridge.request({ type: "bank-more" });
  }
}

export function listenToCards(bridge) {
  const forms = document.querySelectorAll(".lms-card form");
  // The worker holds one file at a time.
  let busy = false;
  const setBusy = (now) => forms.forEach((form) => (form.ariaBusy = busy = now));
  for (const [id, make] of Object.entries({ scorm: makePackage, banks: makeQuestions })) {
    const form = document.querySelector(`#${id} form`);
    const outcome = form.querySelector(".outcome");
    const tell = (text, mistake = false) => {
      outcome.textContent = text;
      outcome.classList.toggle("mistake", mistake);
    };
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("click", async ({ target }) => {
      const pressed = target.closest("button:enabled")?.value;
      if (!pressed || busy) return;
      setBusy(true);
      tell("Working…");
      try {
        await make(bridge, Object.fromEntries(new FormData(form)), pressed, tell);
        const { name, size, words, told } = bridge.values.made.file;
        download(name, new Uint8Array(words.buffer, words.byteOffset, size), name.endsWith(".zip") ? "application/zip" : "application/xml");
        tell(told);
      } catch (error) {
        tell(`Not made: ${error.message.replace(/\.$/, "")}.`, true);
      }
      setBusy(false);
    });
  }
}
