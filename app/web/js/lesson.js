// A lesson page: which step shows, what it has revealed, and going on without restarting Python.
import { exposeLab } from "./api.js";
import { followAnswers } from "./asking.js";
import { bringIntoView, framed, takeFocus } from "./attention.js";
import { Bridge } from "./bridge.js";
import { recolour } from "./figure.js";
import { arrival, followFrame } from "./framing.js";
import { assignment, followLms } from "./lms.js";
import { tell } from "./messages.js";
import { listenToPointer } from "./pointer.js";
import * as storage from "./progress.js";
import { isDone, markDone } from "./steps-done.js";
import { followTheme } from "./theme.js";

const OUTCOMES = { done: "✓ Done", right: "Right", wrong: "Not quite" };
const bridge = new Bridge();
const { send, figures, watchers } = bridge;
const [dials, asked] = document.querySelector(".spare").children;
const { companion, stage, "view1:panel": firstPanel } = bridge.slots;
const bench = document.querySelector(".bench");
const narrow = matchMedia("(max-width: 1000px)");
const oneColumn = matchMedia("(max-width: 599px)");
const threeColumns = matchMedia("(min-width: 900px)");
const html = document.documentElement;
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

/** `outcome` is how the student has just finished the step's task, if so. */
function reveal(outcome) {
  if (section.matches(".revealed")) return;
  if (outcome) tell("step", { lesson: article.dataset.lesson, step: section.id, outcome });
  section.classList.add("revealed");
  section.querySelector(".outcome")?.append(OUTCOMES[outcome] ?? "");
  if (!markDone(article.dataset.lesson, section.id) && !warned) {
    warned = true;
    bridge.say("This browser will not save your progress. The lessons work all the same.");
  }
  tick();
}

/** Whether there is room to pin only one picture, and the step is about weight space. */
function pinsWeights() {
  const onePicture = (html.hasAttribute("data-embed") ? oneColumn : narrow).matches;
  return onePicture && !!step && !step.points && bridge.values.state?.view === "weights" && !companion.hidden && !firstPanel.hidden;
}

/** With no room beside the text, the second picture goes right under the controls that change it. */
function placeCompanion() {
  const roomInFrame = html.hasAttribute("data-fitted") ? !oneColumn.matches : threeColumns.matches;
  const inText = html.hasAttribute("data-embed") ? !roomInFrame : narrow.matches;
  const swapped = pinsWeights();
  if (swapped !== firstPanel.matches(".pinned")) {
    firstPanel.classList.toggle("pinned", swapped);
    stage.classList.toggle("pinned", !swapped);
    bench.prepend(swapped ? firstPanel : stage);
    if (!swapped) companion.querySelector("progress").after(firstPanel);
  }
  // Nothing comes between a verdict and its explanation.
  const above = swapped || section.querySelector(".guess") ? ".after" : ".task";
  if (inText) (section.querySelector(above) ?? section.querySelector(".dock")).after(companion);
  else stage.after(companion);
  if (swapped) companion.after(stage);
}
addEventListener("lab:update", () => pinsWeights() !== firstPanel.matches(".pinned") && placeCompanion());
for (const width of [narrow, oneColumn, threeColumns]) width.addEventListener("change", placeCompanion);
new MutationObserver(placeCompanion).observe(html, { attributeFilter: ["data-fitted"] });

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
  if (step && !section.querySelector(".task")) reveal("read");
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
    const runtime = (root) => JSON.parse(root.getElementById("config").textContent).bundles.map(({ url }) => url).join();
    if (entry(page) !== entry(document) || runtime(page) !== runtime(document)) return location.reload();
    document.title = page.title;
    const fresh = document.importNode(page.querySelector("article"), true);
    article.replaceWith(fresh);
    [article, path] = [fresh, wanted];
  }
  showStep();
  const next = section.querySelector("[data-next-lesson]");
  if (next) fetchArticle(next.pathname);
  if (!window.boot.python) html.toggleAttribute("data-stale", true);
  send({ type: "step", ...entering(), visit: arrival(), touched: "lesson" });
  article.scrollTop = 0;
  scrollTo(0, 0);
  takeFocus(section.querySelector("h3"));
}

watchers.lesson = () => {
  const { step: id, met, numbers } = bridge.values.lesson;
  if (id !== step?.id || bridge.channel.unanswered.some(({ type }) => type === "step")) return;
  // A prediction's numbers are those of its own before and after, which the build has written.
  if (section.querySelector(".guess")) return;
  if (met && step.done.length) reveal("done");
  // The explanation keeps the numbers of which it is true.
  for (const live of section.querySelectorAll(`:is(.before, .task${met ? ", .after" : ""}) [data-live]`)) {
    live.textContent = numbers[live.dataset.live];
  }
};
watchers.closing = ({ finished }) => finished && !step && reveal();

function present(text) {
  takeFocus(Object.assign(text, { tabIndex: -1 }));
  bringIntoView(text);
}

addEventListener("click", (event) => {
  const pressed = event.target.closest?.("article :is(a, button)");
  if (!pressed || event.defaultPrevented) return;
  if (pressed.matches("[data-unfold]")) {
    const line = pressed.parentElement.querySelector("li:not(:first-child, .unfolded)");
    line.classList.add("unfolded");
    line.dataset.spoken = "";
    if (!line.nextElementSibling) present(line);
  } else if (pressed.matches(".guess, [data-show-me]")) {
    pressed.classList.toggle("chosen", pressed.matches(".guess"));
    for (const guess of section.querySelectorAll(".guess")) guess.disabled = true;
    reveal({ true: "right", false: "wrong" }[pressed.dataset.right] ?? "shown");
    present(section.querySelector(".after"));
    // If both do not fit, the verdict comes first.
    if (pressed.matches(".guess")) bringIntoView(section.querySelector(".task"));
    send({ type: "solve" });
  } else if (pressed.matches("[href^='#'], [data-next-lesson]") && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    // The back button belongs to the page around a frame.
    history[framed ? "replaceState" : "pushState"](null, "", pressed.pathname + location.search + pressed.hash);
    follow();
  }
});
addEventListener("popstate", follow);

// The picture holds still until a prediction is made.
for (const [name, figure] of Object.entries(figures)) {
  listenToPointer(name, figure, (event) => (event.type === "hover" || !section.querySelector(".guess:enabled")) && send(event), () => (name === "plot" && step?.points ? "draw" : null));
}
followAnswers(bridge);
followLms(bridge, tick);
followTheme(recolour);
exposeLab(bridge);
bridge.resume = () => ({ ...entering(), ...(step ? { values: bridge.values.state } : { unsaved: bridge.values.save?.records }), ...assignment(), visit: arrival(bridge) });
followFrame(bridge, { page: "lesson", back: "Start this step again", goBack: follow });
showStep();
bridge.start({ type: "start", ...entering(), ...assignment(), visit: arrival() });
