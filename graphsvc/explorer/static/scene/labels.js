// Placing labels as a map does: the most important first, each on a free side, and none where it would overlap.

import { EDGE_TEXT, labelGap, labelSize, measure } from "./look.js";

const LINE_LETTERS = 22;
const CELL = 3;
const CROWD = 18; // of edges, above which a relation is named only a few times
const SPARSE = 14; // of edges, up to which quiet ones are named too
const FEW = 5;
const SLIDES = [0, 0.1, -0.1, 0.2, -0.2];
const SIDES = { below: [0, 1], above: [0, -1], right: [1, 0], left: [-1, 0] };

/** A title in at most two short lines. */
export function wrapped(title) {
  const letters = [...title.replace(/\s+/g, " ").trim()];
  if (letters.length <= LINE_LETTERS) return letters.join("");
  const space = letters.lastIndexOf(" ", Math.min(LINE_LETTERS, letters.length / 2 + 4));
  const cut = space > 4 ? space : LINE_LETTERS;
  const rest = letters.slice(cut);
  const second = rest.length > LINE_LETTERS + 1 ? [...rest.slice(0, LINE_LETTERS), "…"] : rest;
  return `${letters.slice(0, cut).join("")}\n${second.join("").trim()}`;
}

export function placeLabels(cy, scale) {
  const ground = new Ground(CELL * scale);
  const byWeight = (elements) => elements.toArray().sort((a, b) => b.data("weight") - a.data("weight"));
  const nodes = byWeight(cy.nodes());
  const edges = byWeight(cy.edges());
  for (const node of nodes)
    ground.take(ground.cells(node.position(), node.width() + 2 * scale, node.height() + 2 * scale));
  const sides = nodes.map((node) =>
    node.hasClass("hub") ? "inside" : sidesOf(node).find((side) => ground.claim(nodeLabel(ground, node, side, scale))),
  );
  const isCrowded = cy.edges().not(".quiet").length > CROWD;
  const named = new Map();
  const shifts = edges.map((edge) => {
    const times = named.get(edge.data("label")) ?? 0;
    const isSpare =
      (edge.hasClass("quiet") && !edge.hasClass("near") && edges.length > SPARSE) || (isCrowded && times >= FEW);
    const shift = !isSpare && shiftsOf(edge).find((each) => ground.claim(edgeLabel(ground, edge, each, scale)));
    if (shift) named.set(edge.data("label"), times + 1);
    return shift;
  });
  cy.batch(() => {
    nodes.forEach((node, index) => {
      for (const side of Object.keys(SIDES)) node.toggleClass(side, side === sides[index]);
      node.toggleClass("unlabelled", !sides[index]);
    });
    edges.forEach((edge, index) => {
      const { x, y } = shifts[index] || { x: 0, y: 0 };
      edge.toggleClass("unlabelled", !shifts[index]);
      if (x !== edge.data("shiftX") || y !== edge.data("shiftY")) edge.data({ shiftX: x, shiftY: y });
    });
  });
}

/** The sides that the fewest edges leave from come first. */
function sidesOf(node) {
  const here = node.position();
  const ways = node
    .connectedEdges()
    .not(".quiet")
    .map((edge) => {
      const { x, y } = (edge.source().same(node) ? edge.target() : edge.source()).position();
      const length = Math.hypot(x - here.x, y - here.y) || 1;
      return [(x - here.x) / length, (y - here.y) / length];
    });
  const crossings = (side) => {
    const [x, y] = SIDES[side];
    return ways.filter((way) => way[0] * x + way[1] * y > (x ? 0.85 : 0.45)).length;
  };
  return Object.keys(SIDES)
    .map((side) => [side, crossings(side)])
    .sort((a, b) => a[1] - b[1])
    .map(([side]) => side);
}

function nodeLabel(ground, node, side, scale) {
  const [width, height] = Object.values(labelSize(node)).map((length) => length * scale);
  const reach = node.width() / 2 + labelGap(node, scale) + 3 * scale;
  const [x, y] = SIDES[side];
  return ground.cells(
    { x: node.position("x") + x * (reach + width / 2), y: node.position("y") + y * (reach + height / 2) },
    width + (x ? 0 : 8 * scale),
    height + 2 * scale,
  );
}

/** A label can slide along a straight edge. */
function shiftsOf(edge) {
  const [from, to] = [edge.source().position(), edge.target().position()];
  return (edge.data("bend") ? [0] : SLIDES).map((share) => ({
    x: share * (to.x - from.x),
    y: share * (to.y - from.y),
  }));
}

/** A slanted label is taken as a row of squares. */
function edgeLabel(ground, edge, shift, scale) {
  const [from, to, middle] = [edge.source().position(), edge.target().position(), edge.midpoint()];
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  const half = (measure(edge.data("label"), EDGE_TEXT) * scale) / 2;
  const size = EDGE_TEXT * scale;
  const cells = [];
  for (let along = -half; along <= half; along += size / 2) {
    cells.push(
      ...ground.cells(
        { x: middle.x + shift.x + along * Math.cos(angle), y: middle.y + shift.y + along * Math.sin(angle) },
        size,
        size,
      ),
    );
  }
  return cells;
}

/** A grid of cells that are free or taken. */
class Ground {
  #taken = new Set();

  constructor(cell) {
    this.cell = cell;
  }

  cells({ x, y }, width, height) {
    const [left, right, top, bottom] = [x - width / 2, x + width / 2, y - height / 2, y + height / 2].map((edge) =>
      Math.round(edge / this.cell),
    );
    const cells = [];
    for (let column = left; column < right; column++) {
      for (let row = top; row < bottom; row++) cells.push(column * 32768 + row);
    }
    return cells;
  }

  take(cells) {
    for (const cell of cells) this.#taken.add(cell);
  }

  claim(cells) {
    const isFree = !cells.some((cell) => this.#taken.has(cell));
    if (isFree) this.take(cells);
    return isFree;
  }
}
