// Which steps of the lessons are done. Each has a key of its own, so two tabs cannot undo each other.
import { finishStep, stepsDone, underLms } from "./lms.js";
import { attempt } from "./progress.js";

const key = (lesson, step) => `likelihood-lab/lessons/v1/${lesson}/${step}`;

export const isDone = (lesson, step) =>
  underLms ? stepsDone.has(step) : attempt(() => localStorage.getItem(key(lesson, step))) !== null;

/** False where the browser will not keep it. */
export const markDone = (lesson, step) =>
  attempt(() => (underLms ? finishStep(step) : localStorage.setItem(key(lesson, step), "done"))) !== null;
