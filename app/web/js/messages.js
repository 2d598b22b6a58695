// All that a page says to the page that frames it: the `lab` API as messages, and events.
// The worker says whether what is on screen may be told (app/lab/privacy.py); until it has, nothing is.
import { plain } from "./api.js";
import { framed } from "./attention.js";
import { reportHeight } from "./height.js";

const VERSION = 1;
const FOR_THE_HOST = "Refused: ";
const WITHHELD = "the page is showing the student’s own data or saved answers";

// The parent of a frame never changes, and a sandboxed one has no origin to name.
const post = (message) => framed && parent.postMessage(message, "*");

export const tell = (event, details) => post({ lab: VERSION, event, ...details });

export function answerParent(bridge, page) {
  if (!framed) return;
  const { values, watchers } = bridge;
  const shares = () => values.host?.shares === true;
  const report = reportHeight(() => shares() || !values.host);
  let isReady = false;
  let becomeReady;
  const ready = new Promise((resolve) => (becomeReady = resolve));
  let changed = false;
  watchers.state = () => (changed = true);
  addEventListener("lab:update", () => {
    // The host's listener may have come later than our first report.
    report(!isReady);
    if (!isReady) tell("ready", { page });
    else if (changed && shares()) tell("update");
    [isReady, changed] = [true, false];
    becomeReady();
  });

  let told = 0;
  watchers.host = () => {
    const fresh = values.host.answers.slice(told);
    told += fresh.length;
    for (const [, { question, right, hints }] of fresh) tell("answer", { question, right, hints });
    if (fresh.length) tell("score", values.host.score);
  };

  const ofTheLab = (call) => (message) => {
    if (!window.lab) throw new Error(`${FOR_THE_HOST}the quiz has no state; ask for getScore`);
    if (!shares()) throw new Error(FOR_THE_HOST + WITHHELD);
    return call(message);
  };
  const calls = new Map(Object.entries({
    ready: () => ({ page }),
    getScore: () => plain(values.host.score),
    getState: ofTheLab(() => window.lab.getState()),
    getResult: ofTheLab(() => window.lab.getResult()),
    setState: ofTheLab((message) => bridge.request({ type: "set", by: "message", values: message.values ?? null })),
  }));
  async function answer(message) {
    if (message.lab !== VERSION) throw new Error(`${FOR_THE_HOST}this page knows only lab: ${VERSION}`);
    if (!calls.has(message.call)) throw new Error(`${FOR_THE_HOST}call must be one of ${[...calls.keys()].join(", ")}`);
    try {
      JSON.stringify(message.values, (_, value) => {
        if (value instanceof Blob) throw new TypeError();
        return value;
      });
    } catch {
      throw new Error(`${FOR_THE_HOST}values must be plain numbers, text and lists`);
    }
    await ready;
    return calls.get(message.call)(message);
  }

  addEventListener("message", async ({ source, data }) => {
    if (source !== parent) return;
    if (data?.lab === undefined || !("call" in data)) return;
    const reply = { lab: VERSION, id: data.id };
    try {
      post({ ...reply, result: (await answer(data)) ?? null });
    } catch ({ message }) {
      // Any other error could quote the student's file.
      post({ ...reply, error: message.startsWith(FOR_THE_HOST) ? message.slice(FOR_THE_HOST.length) : "that could not be done" });
    }
  });
}
