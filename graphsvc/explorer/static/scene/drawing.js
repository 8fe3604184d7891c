// The scene on a canvas, and what the pointer does there.

import { el } from "../base/dom.js";
import { typePicture } from "../base/icons.js";
import { edgeKey, isRetired } from "../base/marks.js";
import { relationHue, typeHue } from "../base/schema.js";
import { counted, spoken, timing } from "../base/words.js";
import { Canvas } from "./canvas.js";
import { wrapped } from "./labels.js";
import { edgeInWords, expand, move, scene, select } from "./scene.js";
import { isSelected } from "./shown.js";

const HUB_EDGES = 10;
const CROWD = { quiet: 12, loud: 50 }; // more edges than this are drawn lighter
const SCATTER = 0.618; // spreads the few labels that a crowded relation gets round its hub
const nodeId = (slug) => `page:${slug}`;
const classes = (flags) => Object.keys(flags).filter((name) => flags[name]);

export function sceneCanvas(cytoscape, container) {
  const canvas = new Canvas(cytoscape, container);
  const { cy } = canvas;
  cy.on("tap", ({ target }) => {
    if (target === cy) select();
    else select(target.isNode() ? { node: target.data("slug") } : { edge: scene.edges.get(target.id()) });
  });
  cy.on("dbltap", "node", ({ target }) => expand(target.data("slug")));
  cy.on("dragfree", "node", ({ target }) => move([[target.data("slug"), { ...target.position() }]], { byHand: true }));
  return canvas;
}

export function drawScene(canvas, { pages, edges }, { entered, grown }) {
  const { view, found } = scene;
  const isNear = (edge) => isSelected(edge) || edge.source === view.node || edge.target === view.node;
  const near = new Set([view.node, ...edges.filter(isNear).flatMap((edge) => [edge.source, edge.target])]);
  const fades = view.fade && Boolean(view.node || view.edge);
  const ends = Map.groupBy(
    edges.filter((edge) => !edge.quiet).flatMap((edge) => [edge.source, edge.target]),
    (slug) => slug,
  );
  const quiet = edges.filter((edge) => edge.quiet).length;
  const isCrowded = (edge) => (edge.quiet ? quiet > CROWD.quiet : edges.length - quiet > CROWD.loud);

  const node = (page) => {
    const [start, answer, chosen] = [
      found.starts.includes(page.slug),
      found.answers.includes(page.slug),
      page.slug === view.node,
    ];
    const leads = start || view.opened.has(page.slug);
    return {
      position: view.places.get(page.slug),
      data: {
        id: nodeId(page.slug),
        slug: page.slug,
        label: wrapped(page.title),
        tip: `${page.title}\n${page.type} · ${counted(page.degree, "edge")}`,
        hue: typeHue(page.type),
        picture: typePicture(page.type),
        size: leads ? 42 : Math.min(36, 26 + 2 * Math.log2(1 + page.degree)),
        weight: 8 * chosen + 4 * leads + 2 * answer + page.degree / (page.degree + 1),
      },
      classes: classes({
        start,
        answer,
        chosen,
        hub: ends.get(page.slug)?.length >= HUB_EDGES,
        retired: isRetired(page),
        absent: page.absent,
        pinned: view.pinned.has(page.slug),
        faded: fades && !near.has(page.slug),
      }),
    };
  };
  const line = (edge, index) => ({
    data: {
      id: edgeKey(edge),
      source: nodeId(edge.source),
      target: nodeId(edge.target),
      label: spoken(edge.type),
      tip: `${edgeInWords(edge)}\n${timing(edge)}`.trim(),
      hue: relationHue(edge.type),
      weight: 8 * isSelected(edge) + 4 * edge.proves + 2 * isNear(edge) + !edge.quiet + ((index * SCATTER) % 1),
    },
    classes: classes({
      over: edge.over,
      proves: edge.proves,
      quiet: edge.quiet,
      crowded: isCrowded(edge),
      near: isNear(edge),
      chosen: isSelected(edge),
      faded: fades && !isNear(edge),
    }),
  });

  const laidOut = canvas.draw(pages.map(node), edges.map(line));
  canvas.cy.nodes().grabify().filter(".pinned").ungrabify();
  if (entered || laidOut.length || (grown && !canvas.isAllInSight())) canvas.fit();
  else canvas.relabel();
  if (laidOut.length) move(laidOut, { byHand: false });
}

export function savePicture(canvas) {
  const href = URL.createObjectURL(canvas.picture());
  el("a", { href, download: "graphsvc.png" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
