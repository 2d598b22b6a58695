// The page inside a SCORM package's launcher (scorm-launcher.js). Progress is then the LMS's, and
// this browser's storage is neither read nor written. The messages are in docs/scorm.md.

export const underLms = new URLSearchParams(location.search).has("lms");
/** The steps of this lesson that are done. */
export const stepsDone = new Set();

const FORMAT = { likelihoodLab: "lms", v: 1 };
const article = document.querySelector("article[data-lesson]");
let send;

/** What the launcher has put in the frame's name, which needs no waiting for. */
function launch() {
  try {
    const given = JSON.parse(window.name);
    return given.likelihoodLab === FORMAT.likelihoodLab ? given : null;
  } catch {
    return null;
  }
}

// The parent gets back only what it gave, and the answers given inside it.
const tell = (report) => parent.postMessage({ ...FORMAT, ...report }, "*");

/** To add to the event that starts or restores the worker's session. */
export function assignment() {
  if (!underLms || !launch()) return {};
  const lesson = article && {
    questions: JSON.parse(article.querySelector("script").textContent).questions,
    steps: [...article.querySelectorAll(".step")].map(({ id }) => id),
    done: [...stepsDone],
  };
  return { lms: { ...launch(), ...lesson } };
}

export function finishStep(step) {
  stepsDone.add(step);
  if (launch()) send?.({ type: "steps-done", steps: [step] });
}

/** `onsteps` is called when the worker has said which steps are done. */
export function followLms(bridge, onsteps) {
  if (!underLms) return;
  // The worker must have had its first event, which the page sends later in this same task.
  queueMicrotask(() => (send = bridge.send));
  bridge.watchers.lms = ({ report, done }) => {
    if (report) tell(report);
    // A new worker, or a reload of this frame, goes on from here.
    if (report?.saved) window.name = JSON.stringify({ ...launch(), saved: report.saved, afresh: false });
    done?.forEach((step) => stepsDone.add(step));
    if (done) onsteps?.();
  };
}

/** A package holds one page. Links to the rest of the site go, and those to other sites open apart. */
function cutLinks() {
  for (const link of article.querySelectorAll("a[href]:not([href^='#'])")) {
    if (/^\w+:/.test(link.getAttribute("href"))) link.target = "_blank";
    else if (link.closest("nav")) link.remove();
    else link.replaceWith(...link.childNodes);
  }
}

if (underLms) {
  document.documentElement.toggleAttribute("data-lms", true);
  if (article) cutLinks();
  if (launch()) tell({});
}
