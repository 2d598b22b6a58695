// A lesson page: which step shows, what it has revealed, and going on without restarting Python.
import { exposeLab } from "./api.js";
import { followAnswers } from "./asking.js";
import { Bridge } from "./bridge.js";
import { recolour } from "./figure.js";
import { listenToKeys, listenToPointer } from "./pointer.js";
import * as storage from "./progress.js";
import { isDone, markDone } from "./steps-done.js";
import { followTheme } from "./theme.js";

const bridge = new Bridge();
const { send, figures, watchers } = bridge;
const [dials, asked] = document.querySelector(".spare").children;
const companion = bridge.slots.companion;
const narrow = matchMedia("(max-width: 1000px)");
const articles = new Map();
const here = () => location.pathname.replace(/index\.html$/, "");
let article = document.querySelector("article");
let path = here();
let section, step, warned;

const script = () => JSON.parse(article.querySelector("script").textContent);
const entering = () =>
  step ? { step } : { questions: script().questions, stored: storage.stored(), draft: storage.draft() };

function tick() {
  for (const link of article.querySelectorAll("header nav a")) {
    const id = link.getAttribute("href").slice(1);
    link.classList.toggle("done", isDone(article.dataset.lesson, id));
    link.ariaCurrent = id === section.id ? "step" : null;
  }
}

function reveal(outcome = "") {
  if (section.matches(".revealed")) return;
  section.classList.add("revealed");
  section.querySelector(".outcome")?.append(outcome);
  if (!markDone(article.dataset.lesson, section.id) && !warned) {
    warned = true;
    bridge.say("This browser will not save your progress. The lessons work all the same.");
  }
  tick();
}

/** On a phone, the second picture goes right under the controls that change it. */
function placeCompanion() {
  if (narrow.matches) (section.querySelector(".task") ?? section.querySelector(".dock")).after(companion);
  else bridge.slots.stage.after(companion);
}
narrow.addEventListener("change", placeCompanion);

/** Shows the step in the address, afresh. */
function showStep() {
  const sections = [...article.querySelectorAll(".step")];
  section?.classList.remove("current");
  section = sections.find(({ id }) => `#${encodeURI(id)}` === location.hash) ?? sections[0];
  step = script().steps.find(({ id }) => id === section.id);
  article.classList.add("live");
  section.className = `step current${step ? "" : " closing"}`;
  section.querySelector(".outcome")?.replaceChildren();
  for (const guess of section.querySelectorAll(".guess")) Object.assign(guess, { disabled: false, className: "guess" });
  document.querySelector(".spare").append(dials, asked);
  section.querySelector(".dock").append(step ? dials : asked);
  placeCompanion();
  tick();
  if (step && !section.querySelector(".task")) reveal();
}

function fetchArticle(address) {
  const parsed = async (response) => {
    if (!response.ok) throw new Error(response.status);
    return new DOMParser().parseFromString(await response.text(), "text/html");
  };
  if (!articles.has(address)) articles.set(address, fetch(address).then(parsed).catch(() => void articles.delete(address)));
  return articles.get(address);
}

async function follow() {
  const wanted = here();
  if (wanted !== path) {
    const page = await fetchArticle(location.pathname);
    if (wanted !== here()) return;
    // A lesson of a newer build may need newer scripts.
    const entry = (root) => root?.querySelector("[data-essential]")?.getAttribute("src");
    const runtime = (root) => JSON.parse(root.getElementById("config").textContent).bundles[0].url;
    if (entry(page) !== entry(document) || runtime(page) !== runtime(document)) return location.reload();
    document.title = page.title;
    const fresh = document.importNode(page.querySelector("article"), true);
    article.replaceWith(fresh);
    [article, path] = [fresh, wanted];
  }
  showStep();
  const next = section.querySelector("[data-next-lesson]");
  if (next) fetchArticle(next.pathname);
  if (!window.boot.python) document.documentElement.toggleAttribute("data-stale", true);
  send({ type: "step", ...entering(), touched: "lesson" });
  article.scrollTop = 0;
  scrollTo(0, 0);
  section.querySelector("h3").focus({ preventScroll: true });
}

watchers.lesson = () => {
  const { step: id, met, numbers } = bridge.values.lesson;
  if (id !== step?.id || bridge.channel.unanswered.some(({ type }) => type === "step")) return;
  // A prediction's numbers are those of its own before and after, which the build has written.
  if (section.querySelector(".guess")) return;
  if (met && step.done.length) reveal("✓ Done");
  // The explanation keeps the numbers of which it is true.
  for (const live of section.querySelectorAll(`:is(.before, .task${met ? ", .after" : ""}) [data-live]`)) {
    live.textContent = numbers[live.dataset.live];
  }
};
watchers.closing = ({ finished }) => finished && !step && reveal();

addEventListener("click", (event) => {
  const pressed = event.target.closest?.("article :is(a, button)");
  if (!pressed) return;
  if (pressed.matches("[data-unfold]")) {
    const line = pressed.parentElement.querySelector("li:not(:first-child, .unfolded)");
    line.classList.add("unfolded");
    if (!line.nextElementSibling) Object.assign(line, { tabIndex: -1 }).focus();
  } else if (pressed.matches(".guess, [data-show-me]")) {
    pressed.classList.toggle("chosen", pressed.matches(".guess"));
    for (const guess of section.querySelectorAll(".guess")) guess.disabled = true;
    reveal({ true: "Right", false: "Not quite" }[pressed.dataset.right]);
    Object.assign(section.querySelector(".after"), { tabIndex: -1 }).focus();
    send({ type: "solve" });
  } else if (pressed.matches("[href^='#'], [data-next-lesson]") && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    history.pushState(null, "", pressed.href);
    follow();
  }
});
addEventListener("popstate", follow);

// The picture holds still until a prediction is made.
for (const [name, figure] of Object.entries(figures)) {
  listenToPointer(name, figure, (event) => (event.type === "hover" || !section.querySelector(".guess:enabled")) && send(event), () => (name === "plot" && step?.points ? "draw" : null));
}
listenToKeys(figures.plot, (event) => (!step || step.points) && send(event));
followAnswers(bridge);
followTheme(recolour);
exposeLab(bridge);
bridge.resume = () => ({ ...entering(), ...(step && { values: bridge.values.state }) });
showStep();
bridge.start({ type: "start", ...entering() });
