// How a page, a relation and an edge look wherever they are named.

import { el } from "./dom.js";
import { typePicture } from "./icons.js";
import { relationHue, typeHue } from "./schema.js";
import { number, spoken } from "./words.js";

export const isRetired = (page) => ["superseded", "deprecated"].includes(page.status);
export const edgeKey = (edge) => JSON.stringify([edge.source, edge.type, edge.target]);
export const graphAddress = (parameters) => `#/graph?${new URLSearchParams(parameters)}`;

export const typeMark = (type) =>
  el(`span.mark.${typeHue(type)}`, { title: type }, el("img", { src: typePicture(type), alt: "" }));
export const relationTag = (name) => el(`span.relation.${relationHue(name)}`, spoken(name));

export function statusBadge(page) {
  return page.status && el(isRetired(page) || page.status === "stale" ? "span.badge.warn" : "span.badge", page.status);
}

/** Opens a scene around the page. Inside the graph section, a plain click adds it to the scene that is there. */
export function linkTo(slug, content, line) {
  const href = graphAddress(line ? { page: slug, line } : { page: slug });
  return el("a.to-page", { href, "data-slug": slug, "data-line": line, "data-key": `${slug}:${line}` }, content);
}

export function pageLink(page) {
  const link = linkTo(page.slug, [typeMark(page.type), el("bdi", { title: page.slug }, page.title)]);
  link.classList.add("page");
  link.classList.toggle("retired", isRetired(page));
  return link;
}

/** Pages in order, each with a bar for its value. */
export function ranking(rows, format = number) {
  const most = Math.max(...rows.map(([, value]) => value)) || 1;
  const row = ([page, value]) => {
    const bar = el(`i.${typeHue(page.type)}`);
    bar.style.width = `${(100 * value) / most}%`;
    return el("li", pageLink(page), el("span.meter", bar), el("span.figure", format(value)));
  };
  return el("ol.ranking", rows.map(row));
}

/** An edge's evidence, with the rules that read one sentence gathered. */
export function sentencesOf(edge) {
  const readings = Map.groupBy(edge.evidence, ({ page, line, text }) => JSON.stringify([page, line, text]));
  return [...readings.values()].map((same) => ({ ...same[0], rules: same.map(({ rule }) => rule) }));
}
