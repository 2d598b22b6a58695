// Keeps the address bar on the link that reopens what is on screen.

// Safari refuses more than 100 changes of address in ten seconds.
const LIMIT = { changes: 65, within: 10_000, thenEvery: 300 };

export function followAddress(bridge) {
  let recent = [];
  let timer;
  const write = () => {
    recent.push(performance.now());
    history.replaceState(null, "", `#${bridge.values.link.fragment}`);
  };
  bridge.watchers.link = () => {
    clearTimeout(timer);
    recent = recent.filter((at) => at > performance.now() - LIMIT.within);
    if (recent.length < LIMIT.changes) write();
    else timer = setTimeout(write, LIMIT.thenEvery);
  };
  addEventListener("hashchange", () => {
    bridge.send({ type: "open", fragment: location.hash.slice(1), touched: "link" });
  });
}
