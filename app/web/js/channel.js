// The queue of events for the worker. One request is in flight; while it is, a newer position
// replaces an older one, and nothing else is ever dropped.

/** Reverses app/lab/wire.py. */
export function decode(text, buffer) {
  let offset = 0;
  return JSON.parse(text, (_, value) => {
    if (!value?.$) return value;
    const [size, length] = value.$;
    const array = new (size === 8 ? Float64Array : Float32Array)(buffer, offset, length);
    offset += Math.ceil((size * length) / 8) * 8;
    return array;
  });
}

const supersedes = (event, last) =>
  event.type === last?.type &&
  (["move", "hover"].includes(event.type) || (event.held && last.held && event.name === last.name));

export class Channel {
  #waiting = [];
  #inFlight = null;

  constructor(boot, { onreply, onerror, resume }) {
    this.boot = boot;
    boot.onpython = () => this.#flush();
    boot.onreply = ({ text, buffer, error, trace }) => {
      const answered = this.#inFlight;
      this.#inFlight = null;
      if (trace) console.error(trace);
      if (error) onerror(error, answered);
      else onreply(decode(text, buffer), answered);
      this.#flush();
    };
    boot.onlost = () => {
      const unanswered = this.unanswered;
      this.#inFlight = null;
      this.#waiting = ["start", "restore"].includes(unanswered[0]?.type)
        ? unanswered
        : [resume(), ...unanswered];
    };
  }

  get unanswered() {
    return [...(this.#inFlight ?? []), ...this.#waiting];
  }

  send(event) {
    if (supersedes(event, this.#waiting.at(-1))) this.#waiting.pop();
    this.#waiting.push(event);
    this.#flush();
  }

  #flush() {
    if (this.#inFlight || !this.#waiting.length || !this.boot.python) return;
    this.#inFlight = this.#waiting;
    this.#waiting = [];
    // A file goes beside the text, in which a path in Python's file system stands for it.
    const files = {};
    const text = JSON.stringify(this.#inFlight, (_, value) => {
      if (!(value instanceof Blob)) return portable(value);
      const path = `/tmp/attached-${Object.keys(files).length}`;
      files[path] = value;
      return path;
    });
    this.boot.post({ text, files });
  }
}

/** JSON would turn NaN into null, which for σ means "estimate it". As text it is refused. */
function portable(value) {
  if (ArrayBuffer.isView(value)) return Array.from(value);
  return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
}
