// Which of a scene's pages and edges show, given its legend and its date, and how much each stands out.

import { edgeKey } from "../base/marks.js";
import { UNTYPED } from "../base/schema.js";
import { scene } from "./scene.js";

// Sorts after every month and day, so that a year or month stands for its last moment.
const END = "~";

/** Pages gain `absent` (what put them in view does not hold at this date). Edges gain `over`, and `quiet` (nobody asked for them). */
export function shown() {
  const { view, found } = scene;
  const pages = [...scene.pages.values()].filter((page) => !view["without-type"].has(page.type));
  const present = new Set(
    pages.filter((page) => !view.at || (page.date ?? "") <= view.at + END).map((page) => page.slug),
  );
  const proof = new Set(found.proof.map(edgeKey));
  const stated = endsOf([...scene.edges.values()].filter((edge) => edge.type !== UNTYPED));
  const isWanted = (edge) => {
    if (edge.type !== UNTYPED) return !view["without-relation"].has(edge.type);
    return (
      view.mentions ??
      (proof.has(edgeKey(edge)) || !stated.has(edge.source) || !stated.has(edge.target) || isSelected(edge))
    );
  };
  const hasFocus = proof.size > 0 || view.opened.size > 0;
  const ever = [...scene.edges.values()].filter(isWanted).map((edge) => ({
    ...edge,
    over: edge.ended && !view.at,
    proves: proof.has(edgeKey(edge)),
    quiet: hasFocus && !proof.has(edgeKey(edge)) && !view.opened.has(edge.source) && !view.opened.has(edge.target),
  }));
  const edges = ever.filter((edge) => present.has(edge.source) && present.has(edge.target) && holds(edge, view.at));
  const [everAsked, asked] = [ever, edges].map((listed) => endsOf(listed.filter((edge) => !edge.quiet)));
  const isAbsent = ({ slug }) => !present.has(slug) || (Boolean(view.at) && everAsked.has(slug) && !asked.has(slug));
  return { pages: pages.map((page) => ({ ...page, absent: isAbsent(page) })), edges };
}

export const isSelected = (edge) => Boolean(scene.view.edge) && edgeKey(edge) === edgeKey(scene.view.edge);

function endsOf(edges) {
  return new Set(edges.flatMap((edge) => [edge.source, edge.target]));
}

/** As in the API, an unknown bound is open. */
function holds(edge, month) {
  return (
    !month || edge.periods.some(({ since, until }) => (since ?? "") <= month + END && month <= (until ?? "") + END)
  );
}
