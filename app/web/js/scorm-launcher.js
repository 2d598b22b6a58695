// The one script of a SCORM package that talks to the LMS. It frames the page, hands it what the
// LMS holds, and passes on what it reports. A thin package outlives the site that it was made from,
// so this knows nothing of questions or scores. The messages are in docs/scorm.md.
"use strict";

const FORMAT = { likelihoodLab: "lms", v: 1 };
const LONGEST = { saved: 4096, place: 255 };
// In the order of writing: Open edX publishes the grade when the status is set.
const ELEMENTS = {
  saved: "cmi.suspend_data",
  place: "cmi.core.lesson_location",
  score: "cmi.core.score.raw",
  status: "cmi.core.lesson_status",
};
const PATIENCE = 30_000;

const settings = JSON.parse(document.getElementById("package").textContent);
const part = (id) => document.getElementById(id);
const began = Date.now();
// What the LMS is known to hold, and what it should.
const held = { saved: "", place: "", score: "", status: "" };
const wanted = {};
let api, frame, recording, uncommitted, silence;

function say(id, text = "", button = "", action = null) {
  const [words, press] = part(id).children;
  part(id).hidden = !text;
  words.textContent = text;
  Object.assign(press, { textContent: button, hidden: !button, onclick: action });
}

function apiAbove(start) {
  for (let at = start; at; at = at === at.parent ? null : at.parent) {
    try {
      if (at.API?.LMSInitialize) return at.API;
    } catch {
      // A window of another origin; the LMS may be further up.
    }
  }
  return null;
}

/** Open edX may make its API just after this frame has loaded. */
async function findApi() {
  for (let tries = top !== window || opener ? 20 : 1; tries--; ) {
    const found = apiAbove(window) ?? apiAbove(top.opener);
    if (found || !tries) return found;
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}

function refusal() {
  const code = api.LMSGetLastError();
  return new Error(`error ${code}: ${api.LMSGetErrorString(code)}`);
}

function call(name, ...values) {
  if (String(api[name](...values)) !== "true") throw refusal();
}

const get = (element) => String(api.LMSGetValue(element) ?? "");

function getSurely(element) {
  const value = get(element);
  if (Number(api.LMSGetLastError())) throw refusal();
  return value;
}

function sessionTime() {
  const seconds = Math.min(Math.round((Date.now() - began) / 1000), 9999 * 3600);
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60];
  return parts.map((each) => String(Math.floor(Math.max(each, 0))).padStart(2, "0")).join(":");
}

/** Sets one value, and returns the error if the LMS will not have it. */
function refused(name) {
  try {
    if (wanted[name].length > LONGEST[name]) throw new Error("there is too much to keep");
    if (name === "score") {
      api.LMSSetValue("cmi.core.score.min", "0");
      api.LMSSetValue("cmi.core.score.max", "100");
    }
    call("LMSSetValue", ELEMENTS[name], wanted[name]);
  } catch (error) {
    return error;
  }
}

/** Commits at once, since a tab may close without warning. */
function save() {
  const differs = (name) => name in wanted && wanted[name] !== held[name];
  const names = Object.keys(ELEMENTS).filter((name) => differs(name) || (name === "status" && differs("score")));
  if (!recording || !names.length) return;
  try {
    if (uncommitted) {
      // Moodle sends only what differs from its last commit, even if that one never arrived.
      for (const name of names) api.LMSSetValue(ELEMENTS[name], held[name]);
      api.LMSCommit("");
    }
    uncommitted = true;
    const errors = names.map(refused);
    api.LMSSetValue("cmi.core.session_time", sessionTime());
    call("LMSCommit", "");
    uncommitted = false;
    names.forEach((name, at) => errors[at] || (held[name] = wanted[name]));
    if (errors.some(Boolean)) throw errors.find(Boolean);
    say("recording");
  } catch (error) {
    say("recording", `Your course has not saved your latest work (${error.message}). Keep this page open, and check your connection.`, "Save again", save);
  }
}

function finish() {
  save();
  recording = false;
  api.LMSSetValue("cmi.core.session_time", sessionTime());
  api.LMSFinish("");
}

/** Returns why nothing will be recorded, if so. */
function connect() {
  if (!api) return "No course was found around this page, so nothing you do here is recorded. For a grade, open it from your course.";
  try {
    call("LMSInitialize", "");
    addEventListener("pagehide", finish, { once: true });
    call("LMSSetValue", "cmi.core.exit", "suspend");
    for (const name in ELEMENTS) held[name] = getSurely(ELEMENTS[name]);
    const mode = get("cmi.core.lesson_mode");
    // Open edX gives no status back, so saved work is the other sign of having begun.
    const unbegun = !held.saved && ["", "not attempted", "browsed"].includes(held.status);
    if (mode === "browse") {
      // Moodle would take a visit with no status for a completed one.
      if (unbegun) call("LMSSetValue", ELEMENTS.status, "browsed");
      return "This is a preview: nothing you do here is recorded.";
    }
    if (mode === "review" || get("cmi.core.credit") === "no-credit") {
      return "You are reviewing: nothing you do here is recorded. To raise your score, start a new attempt from your course.";
    }
    recording = true;
    if (unbegun) wanted.status = "incomplete";
    save();
    return "";
  } catch (error) {
    return `Your course did not answer (${error.message}), so nothing you do here is recorded. Close this page and open it again.`;
  }
}

function open(afresh = false) {
  const now = { ...held, ...wanted };
  frame?.remove();
  frame = Object.assign(document.createElement("iframe"), {
    title: document.title,
    name: JSON.stringify({ ...FORMAT, terms: settings.terms, ...now, recording: Boolean(recording), afresh }),
    src: `${settings.page}#${now.place || settings.place}`,
  });
  document.querySelector("main").append(frame);
  say("notice");
  const where = new URL(frame.src);
  silence = setTimeout(say, PATIENCE, "notice", `The page at ${where.origin}${where.pathname} has not answered. Check your connection; if that is fine, tell your instructor.`, "Try again", () => open(afresh));
}

addEventListener("message", ({ source, data }) => {
  if (!frame || source !== frame.contentWindow || data?.likelihoodLab !== FORMAT.likelihoodLab || data.v !== FORMAT.v) return;
  clearTimeout(silence);
  if (data.stopped) {
    frame.remove();
    return say("notice", data.stopped, data.afresh ? "Replace it and start afresh" : "", () => open(true));
  }
  say("notice", data.notice);
  part("summary").textContent = data.summary ?? "";
  for (const name in ELEMENTS) if (data[name] != null) wanted[name] = String(data[name]);
  save();
});
// A page that comes back from the browser's history has already said goodbye to the LMS.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

findApi().then((found) => {
  api = found;
  const unrecorded = connect();
  if (unrecorded) say("recording", unrecorded);
  open();
});
