// Keeps the address bar on the link that reopens what is on screen.
import { arrival } from "./framing.js";
import { claim, save } from "./storage.js";

// Safari refuses more than 100 changes of address in ten seconds.
const LIMIT = { changes: 65, within: 10_000, thenEvery: 300 };

/** The event that opens the present address, with the points that this browser keeps for it. */
export async function opening(type) {
  const fragment = location.hash.slice(1);
  const key = fragment.split("&setup=")[0].match(/&points=([\w-]+)/)?.[1];
  return { type, fragment, visit: arrival(), ...(key && { stored: await claim(key) }) };
}

/** Returns a function whose promise resolves once a reload would lose nothing that can be kept. */
export function followAddress(bridge, eventOf = opening) {
  let recent = [];
  let timer;
  let saved = Promise.resolve();
  let warned = false;
  const write = () => {
    recent.push(performance.now());
    history.replaceState(null, "", `#${bridge.values.link.fragment}`);
    dispatchEvent(new CustomEvent("lab:address"));
  };
  const schedule = () => {
    clearTimeout(timer);
    recent = recent.filter((at) => at > performance.now() - LIMIT.within);
    if (recent.length < LIMIT.changes) write();
    else timer = setTimeout(write, LIMIT.thenEvery);
  };
  const report = (error) => {
    const why = error?.name === "QuotaExceededError" ? "full" : "blocked";
    const text = error === null ? "" :
      `These points are too many for a link, and this browser’s storage is ${why}, so a reload will lose them. To keep them, download the CSV under Share.`;
    if (text && !warned) bridge.say(text);
    warned = Boolean(text);
    if (bridge.slots.unsaved) bridge.slots.unsaved.textContent = text;
  };
  let storing = null;
  bridge.watchers.link = async (changed) => {
    if ("key" in changed && !changed.key) report(null);
    else if (changed.key) {
      // The rest of the same reply, which holds the points, has yet to be applied.
      const saving = Promise.resolve().then(() => save(changed.key, bridge.values.link.stored, bridge.values.state));
      saved = storing = saving.then(() => report(null), report);
    }
    // The address must not name points before they are stored.
    const awaited = storing;
    if (awaited) await awaited;
    if (awaited !== storing && storing) return;
    storing = null;
    schedule();
  };
  addEventListener("hashchange", async () => bridge.send({ ...(await eventOf("open")), touched: "link" }));
  return () => saved;
}
