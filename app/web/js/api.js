// The public `lab` object.

export const plain = (value) =>
  value === undefined
    ? null
    : JSON.parse(JSON.stringify(value, (_, part) => (ArrayBuffer.isView(part) ? Array.from(part) : part)));

/** `settled` is awaited after each change, for what the page must finish first. */
export function exposeLab(bridge, settled = () => {}) {
  window.lab = {
    getState: () => plain(bridge.values.state),
    getResult: () => plain(bridge.values.result) ?? { mle: null, map: null, notes: [] },
    setState: async (values) => bridge.request({ type: "set", by: "script", values: structuredClone(values ?? null) }).then(settled),
  };
}
