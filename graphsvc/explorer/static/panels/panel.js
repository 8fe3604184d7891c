// The panel beside the scene: the selected edge or page, else what the scene started from.

import { el, fill } from "../base/dom.js";
import { icon } from "../base/icons.js";
import { edgeKey } from "../base/marks.js";
import { present } from "../base/states.js";
import { scene, select } from "../scene/scene.js";
import { answerPanel } from "./answer.js";
import { edgePanel } from "./edge.js";
import { pagePanel } from "./page.js";
import { chainPanel, guidePanel, pathPanel } from "./routes.js";

const ORIGINS = {
  ask: { home: "the answer", build: answerPanel },
  to: { home: "the paths", build: pathPanel },
  chain: { home: "the chain", build: chainPanel },
};
const [top, body] = [el("div.panel-top"), el("div.panel-body")];
export const panel = el("aside.panel", { "aria-label": "Details" }, top, body);
let showing = null;
let isStale = false;
let current = null; // `{ content, update }`, where `update` follows changes to the scene that need no new data

// A form that is being filled in is not redrawn under the person's hands.
const hasForm = () => Boolean(body.querySelector("form"));

export function updatePanel({ entered, written }) {
  const { origin, node, edge, line } = scene.view;
  const subject = JSON.stringify([node, line, edge && edgeKey(edge)]);
  const isNew = entered || subject !== showing;
  isStale ||= written;
  if (!isNew) current?.update?.();
  if (!isNew && (!isStale || hasForm())) return;
  const byKeyboard = isNew && !entered && document.activeElement.matches(":focus-visible");
  const { home, build: originPanel = guidePanel } = ORIGINS[Object.keys(ORIGINS).find((name) => origin[name])] ?? {};
  [showing, isStale] = [subject, false];
  fill(top, home && (node || edge) && el("button.link", { onclick: () => select() }, icon("back"), `Back to ${home}`));
  if (isNew) {
    current = null;
    fill(body);
  }
  const build = (edge && edgePanel) || (node && pagePanel) || originPanel;
  present(body, async () => {
    const built = await build({ isNew });
    if (subject !== showing) return;
    if (!isNew && hasForm()) {
      isStale = true;
      return;
    }
    current = built;
    return built.content;
  }).then(() => byKeyboard && subject === showing && body.querySelector("h2")?.focus({ preventScroll: true }));
}
