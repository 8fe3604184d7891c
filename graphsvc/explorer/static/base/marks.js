// How a page, a relation and an edge look wherever they are named.

import { el } from "./dom.js";
import { typePicture } from "./icons.js";
import { relationHue, typeHue } from "./schema.js";
import { number, spoken, timing } from "./words.js";

export const isRetired = (page) => ["superseded", "deprecated"].includes(page.status);
export const edgeKey = (edge) => JSON.stringify([edge.source, edge.type, edge.target]);
export const graphAddress = (parameters) => `#/graph?${new URLSearchParams(parameters)}`;

export const typeMark = (type) => el(`span.mark.${typeHue(type)}`, { title: type }, el("img", { src: typePicture(type), alt: "" }));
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

/** `changes` has the lists `edges_added`, `edges_removed` and `edges_changed`. Null if all are empty. */
export function edgeDiff(changes, name = (slug) => slug, most = 50) {
  const rows = [
    ...changes.edges_added.map((edge) => ["gained", "+", edge]),
    ...changes.edges_removed.map((edge) => ["lost", "−", edge]),
    ...changes.edges_changed.map((edge) => [edge.ended ? "ended" : "redated", "~", edge]),
  ];
  const row = ([kind, sign, edge]) =>
    el(
      `li.${kind}`,
      el("b", { title: kind, "aria-label": kind }, sign),
      el("span", el("bdi", name(edge.source)), " ", relationTag(edge.type), " ", el("bdi", name(edge.target)), " ", el("small", timing(edge))),
    );
  const rest = rows.length > most && el("li.muted", `and ${number(rows.length - most)} more`);
  return rows.length ? el("ul.diff", rows.slice(0, most).map(row), rest) : null;
}
