// Joins the page to the worker. It knows names and properties, and no statistics.
import { followAccess } from "./access.js";
import { loaded } from "./bokeh.js";
import { Channel, decode, opens } from "./channel.js";
import { NO_DOTS, echo, isEchoed } from "./echo.js";
import { Figure } from "./figure.js";
import { keepOffline } from "./offline.js";
import { fill, listenToButtons } from "./slots.js";
import { Widget } from "./widget.js";

const REMEMBERED = 20;
// Milliseconds without a reply, after which the next figure that is still hidden is built.
const IDLE = 700;
const { boot } = window;
const html = document.documentElement;
const named = (attribute, make) =>
  Object.fromEntries(
    [...document.querySelectorAll(`[data-${attribute}]`)].map((element) => [element.dataset[attribute], make(element)]),
  );
const painted = () =>
  new Promise((resolve) => (document.hidden ? resolve() : requestAnimationFrame(resolve)));

export class Bridge {
  /** The last properties that the worker sent, by name. */
  values = {};
  /** Functions to call with the changed properties of a name. */
  watchers = {};
  /** What to hand to a new worker, if the first is lost. */
  resume = () => this.values.state;
  #tickets = new Map();
  #nextTicket = 0;
  #unfinished = [];
  #shown = [];
  #idle;

  constructor() {
    this.slots = named("slot", (element) => element);
    this.figures = named("figure", (element) => new Figure(element));
    this.widgets = named("widget", (element) => new Widget(element, this.send));
    const slow = document.querySelector('[data-status="slow"]');
    slow.querySelector("button").onclick = () => this.channel.stop("You stopped it.");
    this.channel = new Channel(boot, {
      onreply: (reply, answered) => this.#receive(reply, answered),
      onerror: (cause, answered) => this.#recover(cause, answered),
      onslow: (is) => (slow.hidden = !is),
      resume: () => ({ type: "restore", values: this.resume(), ...this.#earlier() }),
    });
    listenToButtons(this.send);
    followAccess(this);
    addEventListener("toggle", () => this.#buildShowing(), true);
  }

  /** Shows the frame that was built with the page, and asks the worker for the real one. */
  start(event) {
    boot.scriptsArrived?.();
    const { text, bytes } = JSON.parse(document.getElementById("first-frame").textContent);
    const patch = decode(text, Uint8Array.from(atob(bytes), (c) => c.charCodeAt(0)).buffer);
    const stale = html.hasAttribute("data-stale");
    this.#apply(stale ? patch.filter(([name]) => name in this.widgets) : patch);
    this.send(event);
  }

  send = (event) => {
    this.channel.send(event);
    if (isEchoed(event)) this.#echo();
  };

  /** Sends an event, and resolves once its final result is drawn. */
  request(event) {
    const ticket = this.#nextTicket++;
    return new Promise((resolve, reject) => {
      this.#tickets.set(ticket, { resolve, reject });
      this.send({ ...event, ticket });
    });
  }

  say(text) {
    fill(this.slots.message, { text });
    this.slots.banner.hidden = false;
  }

  #apply(patch) {
    const changes = {};
    for (const [name, property, value] of patch) (changes[name] ??= {})[property] = value;
    const moving = new Set(this.channel.unanswered.map((event) => event.touched));
    for (const [name, properties] of Object.entries(changes)) {
      Object.assign((this.values[name] ??= {}), properties);
      if (this.slots[name]) fill(this.slots[name], properties);
      if (!moving.has(name)) this.widgets[name]?.set(properties);
      for (const layer of Object.entries(this.figures[name] ? properties : {})) this.figures[name].set(...layer);
      this.watchers[name]?.(properties);
    }
    if (changes.link && changes.state) this.#shown = [...this.#shown.slice(-REMEMBERED), { ...this.values.state }];
    this.#echo();
    return this.#buildShowing();
  }

  #buildShowing() {
    const parts = [...Object.values(this.figures), ...Object.values(this.widgets)];
    const showing = parts.filter(({ element }) => !element.closest("[hidden], details:not([open])"));
    return Promise.all(showing.map((part) => part.built));
  }

  /** The last states on screen, each as what had changed, so that Undo outlives a lost worker. */
  #earlier() {
    const changed = (state, at) => Object.entries(state).filter(([name, value]) => value !== this.#shown[at - 1]?.[name]);
    return this.#shown.length ? { earlier: this.#shown.map(changed).map(Object.fromEntries) } : {};
  }

  #echo() {
    const { plot } = this.figures;
    const events = this.channel.unanswered.filter(isEchoed);
    const dots = echo(this.values.plot?.dots ?? NO_DOTS, this.values.held?.index, events);
    if (plot && dots !== plot.layers.dots) plot.set("dots", dots);
  }

  async #receive({ patch, refusals }, answered) {
    const built = this.#apply(patch);
    html.removeAttribute("data-stale");
    // A slow view comes in slices; whoever waits for the final result waits for the last one.
    const unfinished = this.values.work?.unfinished;
    if (unfinished && !this.channel.unanswered.length) this.send({ type: "continue" });
    this.#settle(answered.filter(({ ticket }) => refusals[ticket]), (ticket) => refusals[ticket]);
    this.#unfinished.push(...answered);
    const finished = unfinished ? [] : this.#unfinished.splice(0);
    await Promise.all([built, loaded]);
    await painted();
    if (html.dataset.lab === "loading" && boot.python) {
      html.dataset.lab = "ready";
      keepOffline();
    }
    this.#settle(finished, () => null);
    dispatchEvent(new CustomEvent("lab:update"));
    this.#buildWhenIdle(Object.values(this.figures));
  }

  #buildWhenIdle([figure, ...others]) {
    clearTimeout(this.#idle);
    if (figure?.begun) this.#buildWhenIdle(others);
    else if (figure) this.#idle = setTimeout(() => figure.built.then(() => this.#buildWhenIdle(others)), IDLE);
  }

  #recover(cause, answered) {
    this.#settle([...this.#unfinished.splice(0), ...answered], () => cause);
    if (opens(answered[0])) {
      return boot.fail(cause, () => answered.forEach(this.send));
    }
    this.say(`That could not be done, and nothing has changed. ${cause}`);
    this.#echo();
    // A widget that was moved goes back.
    for (const { touched } of answered) this.widgets[touched]?.set(this.values[touched]);
    if (answered.length > 1) this.send({ type: "release" });
  }

  #settle(answered, refusalOf) {
    for (const { ticket } of answered) {
      const waiting = this.#tickets.get(ticket);
      this.#tickets.delete(ticket);
      if (refusalOf(ticket)) waiting?.reject(new Error(refusalOf(ticket)));
      else waiting?.resolve();
    }
  }
}
