// The queue of events for the worker. One request is in flight; while it is, a newer position
// replaces an older one, and nothing else is ever dropped.

/** Reverses app/lab/wire.py. */
export function decode(text, buffer) {
  let offset = 0;
  // A reviver would be called for every string of every column.
  const withArrays = (value) => {
    if (value.$) {
      const [size, length] = value.$;
      const array = new (size === 8 ? Float64Array : Float32Array)(buffer, offset, length);
      offset += Math.ceil((size * length) / 8) * 8;
      return array;
    }
    for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
      if (value[key] && typeof value[key] === "object") value[key] = withArrays(value[key]);
    }
    return value;
  };
  return withArrays(JSON.parse(text));
}

const supersedes = (event, last) =>
  event.type === last?.type &&
  (["move", "hover"].includes(event.type) || (event.held && last.held && event.name === last.name));

const drags = ({ type, held }) => type === "move" || held;
export const opens = (event) => ["start", "restore"].includes(event?.type);

// Python cannot be interrupted, so these end a slow request by starting it afresh.
const CHANGES_THE_MODEL = ["set", "widget", "example", "real-set", "file", "clear", "undo", "open", "step"];
// As shares of the patience: when a request counts as slow, and when as having run away.
const [SLOW, RUNAWAY] = [0.25, 8];
// Mid-drag the pictures change on every frame. Text waits for so many milliseconds, and so many frames.
const [READING, HURRIED] = [100, 5];

export class Channel {
  #waiting = [];
  #inFlight = null;
  #timer;
  #slow = false;
  #onslow;
  /** How many workers in a row were lost without an answer. At 2, the request is given up. */
  #losses = 0;
  /** Mid-drag, when the text is next due, and how many frames have gone without it. */
  #text = null;
  #catchUp;

  constructor(boot, { onreply, onerror, onslow, resume }) {
    this.boot = boot;
    this.#onslow = onslow;
    boot.onpython = () => this.#flush();
    boot.onreply = ({ text, buffer, error, trace, downloading }) => {
      if (downloading !== undefined) return this.#time(!downloading);
      const answered = this.#landed();
      this.#losses = 0;
      // The worker starts on the next position while this one is drawn.
      if (!error && this.#waiting.every(drags)) this.#flush();
      if (trace) console.error(trace);
      if (error) onerror(error, answered);
      else onreply(decode(text, buffer), answered);
      this.#flush();
    };
    boot.onlost = (cause, wasRunning) => {
      const lost = this.#landed();
      const givenUp = wasRunning && ++this.#losses >= 2 ? lost.filter((event) => !opens(event)) : [];
      const kept = [...lost.filter((event) => !givenUp.includes(event)), ...this.#waiting];
      this.#waiting = opens(kept[0]) ? kept : [resume(), ...kept];
      if (givenUp.length) onerror(cause, givenUp);
      const again = wasRunning && (this.#losses < 2 || givenUp.length > 0);
      if (again) boot.start();
      return again;
    };
  }

  get unanswered() {
    return [...(this.#inFlight ?? []), ...this.#waiting];
  }

  send(event) {
    if (supersedes(event, this.#waiting.at(-1))) this.#waiting.pop();
    this.#waiting.push(event);
    this.#overtake();
    this.#flush();
  }

  /** Gives up the request in flight. */
  stop(cause) {
    this.#losses = 1;
    this.boot.lose(cause);
  }

  /** A batch is fitted only once, after its last event, so the slow fit is never made again. */
  #overtake() {
    const changes = ({ type, values }) => CHANGES_THE_MODEL.includes(type) && (type !== "set" || Object.keys(values ?? {}).length);
    if (!this.#slow || !this.#waiting.some(changes)) return;
    this.#losses = 0;
    this.boot.lose();
  }

  #time(running) {
    clearTimeout(this.#timer);
    if (this.#slow) this.#onslow((this.#slow = false));
    if (!running) return;
    const { patience } = this.boot.config;
    const runaway = () => this.stop("It took too long, and was stopped.");
    const slow = () => {
      this.#timer = setTimeout(runaway, (RUNAWAY - SLOW) * patience);
      this.#onslow((this.#slow = true));
      this.#overtake();
    };
    this.#timer = setTimeout(slow, SLOW * patience);
  }

  #landed() {
    const events = this.#inFlight ?? [];
    this.#inFlight = null;
    this.#time(false);
    return events;
  }

  /** Whether the request in flight may do without text. If none follows it, the text is asked for. */
  #hurries() {
    if (!this.#inFlight.every(drags)) this.#text = null;
    const hurries = this.#text && (this.#text.missed++ < HURRIED || performance.now() < this.#text.due);
    clearTimeout(this.#catchUp);
    if (hurries) this.#catchUp = setTimeout(() => this.send({ type: "continue" }), READING);
    else if (this.#inFlight.every(drags)) this.#text = { due: performance.now() + READING, missed: 0 };
    return hurries;
  }

  #flush() {
    if (this.#inFlight || !this.#waiting.length || !this.boot.python) return;
    this.#inFlight = this.#waiting;
    this.#waiting = [];
    this.#time(true);
    const events = this.#hurries() ? [{ type: "hurry" }, ...this.#inFlight] : this.#inFlight;
    // A file goes beside the text, in which a path in Python's file system stands for it.
    const files = {};
    const text = JSON.stringify(events, (_, value) => {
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
