// What any page that asks a round needs: keeping its answers, and playing out a prediction.
import { download } from "./handover.js";
import * as storage from "./progress.js";

const GLIDE_MILLISECONDS = 1100;

export function followAnswers(bridge) {
  const { send, watchers } = bridge;
  watchers.save = ({ records = {}, draft }) => {
    if (draft) storage.keepDraft(draft);
    if (!Object.keys(records).length) return;
    const stored = storage.store(records);
    send(stored ? { type: "stored", stored } : { type: "blocked" });
  };
  storage.followOtherTabs((stored) => send(stored ? { type: "stored", stored } : { type: "erased" }));

  watchers.download = ({ file: [, text] }) => text && download("likelihood-lab-progress.json", text, "application/json");

  watchers.glide = ({ waiting }) => {
    if (!waiting) return;
    const began = performance.now();
    const { showing } = bridge.values.screen;
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const step = () => {
      if (bridge.values.screen.showing !== showing) return;
      const to = still ? 1 : Math.min((performance.now() - began) / GLIDE_MILLISECONDS, 1);
      send({ type: "quiz-glide", to, name: "glide", held: true });
      if (to < 1) requestAnimationFrame(step);
    };
    requestAnimationFrame(step);
  };
}
