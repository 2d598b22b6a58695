// A page in a frame, or under an instructor's options: its foot, its limits, and its forms.
import { framed } from "./attention.js";
import { keepLinksOut } from "./framed-links.js";
import { button, element } from "./handover.js";
import { answerParent } from "./messages.js";

const html = document.documentElement;
const teachLink = [...document.querySelectorAll(".masthead nav a")].find((link) => link.pathname.endsWith("/teach/"));
// Resolved now, since a lesson goes on to change its path.
const teachPage = teachLink?.href;

/** How the page was opened (app/lab/visit.py); with a bridge, what a new worker must be told of it. */
export function arrival(bridge) {
  const { link, host } = bridge?.values ?? {};
  const address = link?.fragment ?? location.hash.slice(1);
  return { query: location.search.slice(1), framed, address, ...(host && { lost: host }) };
}

/** Mid-change the address bar can lag behind the worker. */
function presentAddress(bridge) {
  const address = new URL(location.href);
  if (html.dataset.page !== "lesson") address.hash = bridge.values.link?.fragment ?? address.hash;
  return address;
}

export const teachAddress = (bridge) => `${teachPage}#from=${encodeURIComponent(presentAddress(bridge))}`;

/** Keeps a link on an address that changes, by whatever means it is followed. */
function follow(link, address) {
  for (const use of ["pointerdown", "focus", "click"]) link.addEventListener(use, () => (link.href = address()));
  return link;
}

function addFoot(bridge, back, goBack) {
  const address = (...without) => () => {
    const here = presentAddress(bridge);
    here.search = here.search.slice(1).split("&").filter((pair) => !without.includes(pair.split("=")[0])).join("&");
    return here;
  };
  const link = (text, to, properties) => follow(element("a", { href: to(), ...properties }, text), to);
  const again = button(back, goBack, "quiet");
  again.disabled = true;
  bridge.watchers["set-up"] = ({ moved }) => (again.disabled = !moved);
  document.querySelector("main").after(
    element(
      "footer",
      { className: "foot" },
      element("h1", {}, "Likelihood Lab"),
      again,
      link("Open in a new tab", address("embed", "projector"), { target: "_blank", className: "new-tab" }),
      link("Leave projector mode", address("projector"), { className: "leave" }),
    ),
  );
}

/** Without allow-forms, a sandbox fires no submit event, though none of our forms is ever sent. */
function submitByScript() {
  document.addEventListener("click", (event) => {
    const submitter = event.target.closest?.("button");
    if (submitter?.type !== "submit" || !submitter.form) return;
    event.preventDefault();
    const { form } = submitter;
    if (!(form.noValidate || submitter.formNoValidate || form.reportValidity())) return;
    const submit = new SubmitEvent("submit", { bubbles: true, cancelable: true, submitter });
    if (form.dispatchEvent(submit) && form.method === "dialog") form.closest("dialog").close();
  });
}

/** `back` names the button that returns to the instructor's set-up. */
export function followFrame(bridge, { page, back, goBack = () => bridge.send({ type: "reset" }) }) {
  html.dataset.page = page;
  if (teachLink) follow(teachLink, () => teachAddress(bridge));
  addFoot(bridge, back, goBack);
  bridge.watchers.limits = () => (html.dataset.absent = bridge.values.limits.absent);
  if (page === "lab") {
    bridge.slots.given = element("p", { className: "card given" });
    document.querySelector(".assumptions").append(bridge.slots.given);
  }
  keepLinksOut();
  if (framed) submitByScript();
  answerParent(bridge, page);
}
