// The index of lessons: shows how far the student has come.
import { keepLinksOut } from "./framed-links.js";
import { reportHeight } from "./height.js";
import { keepOffline } from "./offline.js";
import { isDone } from "./steps-done.js";
import { followTheme } from "./theme.js";

function showProgress() {
  const lessons = [...document.querySelectorAll("[data-lesson]")];
  let next = null;
  for (const lesson of lessons) {
    const steps = [...lesson.querySelectorAll("[data-step]")];
    const left = steps.filter((step) => !step.classList.toggle("done", isDone(lesson.dataset.lesson, step.dataset.step)));
    lesson.classList.toggle("finished", !left.length);
    lesson.querySelector(".pips").ariaLabel = `${steps.length - left.length} of ${steps.length} steps done`;
    if (left.length) next ??= { lesson, step: left[0].dataset.step };
  }
  if (!document.querySelector(".done")) return;
  const finished = document.querySelectorAll(".finished").length;
  document.querySelector("[data-tally]").textContent = `${finished} of ${lessons.length} lessons finished`;
  const resume = document.querySelector("[data-resume]");
  resume.href = next ? `${next.lesson.dataset.lesson}/#${next.step}` : "../quiz/";
  resume.textContent = next ? `Continue: ${next.lesson.querySelector("b").textContent}` : "Go on to the quiz";
}

followTheme();
keepOffline();
keepLinksOut();
reportHeight(() => true);
showProgress();
for (const change of ["storage", "pageshow"]) addEventListener(change, showProgress);
