// The types of page in the vault and the relations that join them, as a map or as a table.

import { el, fill, segments, table } from "../base/dom.js";
import { typePicture } from "../base/icons.js";
import { relationTag, typeMark } from "../base/marks.js";
import { UNTYPED, relationHue, schema, typeHue } from "../base/schema.js";
import { counted, number, spoken } from "../base/words.js";
import { Canvas } from "../scene/canvas.js";
import { wrapped } from "../scene/labels.js";
import { graphLibrary, libraryNotice } from "../scene/library.js";
import { seat } from "../scene/seating.js";

const MOST_TYPES = 12;
const MOST_LINES = 16;
const MOST_ROWS = 200;

export function schemaMap(chooseType) {
  const [modes, surface, rows] = [
    el("div"),
    el("div.canvas", { role: "img", "aria-label": "A map of the schema" }),
    el("div.tables", { hidden: true, tabindex: 0 }),
  ];
  const element = el(
    "section.card",
    el("header", el("h2", "Schema"), el("small", "the types in use, and their main relations"), modes),
    el("div.surface", surface, rows),
  );
  let canvas = null;
  let mode = "Map";

  async function update() {
    const cytoscape = await graphLibrary();
    rows.hidden = Boolean(cytoscape) && mode === "Map";
    fill(modes, cytoscape && segments("View", ["Map", "Table"], mode, (name) => ((mode = name), update())));
    if (!rows.hidden) fill(rows, !cytoscape && libraryNotice(), signatureTable());
    if (!rows.hidden || !element.isConnected) return;
    if (!canvas) {
      canvas = new Canvas(cytoscape, surface, {
        userZoomingEnabled: false,
        userPanningEnabled: false,
        autoungrabify: true,
      });
      canvas.cy.on("tap", "node", ({ target }) => chooseType(target.data("slug")));
      new ResizeObserver(() => element.isConnected && canvas.fit()).observe(surface);
    }
    canvas.draw(...drawing(surface));
    canvas.fit();
  }

  return { element, update };
}

/** Each way that a relation is used, with stated relations first and then the most used. */
function signatures() {
  const all = schema.relations.flatMap(({ name, signatures: used }) =>
    used.map((signature) => ({ name, ...signature })),
  );
  return all.sort((a, b) => (a.name === UNTYPED) - (b.name === UNTYPED) || b.count - a.count);
}

function signatureTable() {
  const type = (name) => el("span.page", typeMark(name), el("bdi", name));
  const rows = signatures()
    .slice(0, MOST_ROWS)
    .map(({ source, name, target, count }) => [
      type(source),
      relationTag(name),
      type(target),
      el("span.figure", number(count)),
    ]);
  return rows.length
    ? table("Relations", ["From", "Relation", "To", "Edges"], rows)
    : el("p.muted", "No page links to another yet. Write [[a link]] in one.");
}

/** One line for each pair of types, named after its most used relation. Every type keeps its strongest line. */
function drawing({ clientWidth, clientHeight }) {
  const types = schema.types.filter((type) => type.count).slice(0, MOST_TYPES);
  const isDrawn = (name) => types.some((type) => type.name === name);
  const between = signatures().filter(({ source, target }) => source !== target && isDrawn(source) && isDrawn(target));
  const pairs = [...Map.groupBy(between, ({ source, target }) => JSON.stringify([source, target].sort())).values()];
  const strongest = types
    .map(({ name }) => pairs.find(([{ source, target }]) => source === name || target === name))
    .filter(Boolean);
  const lines = [...new Set([...strongest, ...pairs.filter(([{ name }]) => name !== UNTYPED)])].slice(0, MOST_LINES);
  const radius = { x: Math.max(240, clientWidth / 2 - 130), y: Math.max(150, Math.min(220, clientHeight / 2 - 72)) };
  const indexOf = (name) => types.findIndex((type) => type.name === name);
  const places = seat(
    types.length,
    lines.map(([{ source, target }]) => [indexOf(source), indexOf(target)]),
    radius,
  );
  const node = ({ name, count, description }, index) => ({
    position: places[index],
    classes: ["start"],
    data: {
      id: `type:${name}`,
      slug: name,
      label: `${wrapped(name)} · ${number(count)}`,
      tip: description || name,
      hue: typeHue(name),
      picture: typePicture(name),
      size: 26 + 20 * Math.sqrt(count / types[0].count),
      weight: count,
    },
  });
  const edge = (used) => {
    const [{ name, source, target, count }] = used;
    const others = new Set(used.map((each) => each.name).filter((each) => each !== name && each !== UNTYPED)).size;
    const tip = used
      .map((each) => `${each.source} ${spoken(each.name)} ${each.target}: ${counted(each.count, "edge")}`)
      .join("\n");
    const label = others ? `${spoken(name)} +${others}` : spoken(name);
    return {
      classes: [],
      data: {
        id: JSON.stringify([source, name, target]),
        source: `type:${source}`,
        target: `type:${target}`,
        label,
        tip,
        hue: relationHue(name),
        weight: count,
      },
    };
  };
  return [types.map(node), lines.map(edge)];
}
