// The quiz's records in the browser's storage. What they mean is in app/lab/quiz/progress.py.
// Under an LMS the worker reports them there (lms.js), and the browser keeps and gives nothing.
import { underLms } from "./lms.js";

const PREFIX = "likelihood-lab/quiz/";

/** What `use` returns, or null where storage is blocked or full. */
export function attempt(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

const ours = () => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
const texts = (keys) => Object.fromEntries(keys.map((key) => [key.slice(PREFIX.length), localStorage.getItem(key)]));

export const stored = () => (underLms ? {} : attempt(() => texts(ours())));

/** Writes each record whose key is free, and returns what those keys now hold. */
export const store = (records) =>
  attempt(() => {
    if (underLms) return records;
    for (const [name, text] of Object.entries(records)) {
      if (localStorage.getItem(PREFIX + name) === null) localStorage.setItem(PREFIX + name, text);
    }
    return texts(Object.keys(records).map((name) => PREFIX + name));
  });

export const erase = () => underLms || attempt(() => ours().forEach((key) => localStorage.removeItem(key)));

/** Calls back with what another tab has changed, or with null if it cleared everything. */
export function followOtherTabs(onchange) {
  if (underLms) return;
  addEventListener("storage", ({ key, storageArea }) => {
    if (storageArea !== localStorage) return;
    if (key === null) onchange(null);
    else if (key.startsWith(PREFIX)) onchange(texts([key]));
  });
}

// An answer in the making belongs to its tab alone.
export const draft = () => (underLms ? null : attempt(() => JSON.parse(sessionStorage.getItem(`${PREFIX}draft`))));
export const keepDraft = (value) => underLms || attempt(() => sessionStorage.setItem(`${PREFIX}draft`, JSON.stringify(value)));
