// The scene as two tables: everything that the canvas shows and does, by keyboard.

import { el, table } from "../base/dom.js";
import { iconButton } from "../base/icons.js";
import { edgeKey, pageLink, relationTag, sentencesOf, statusBadge } from "../base/marks.js";
import { counted, number, timing } from "../base/words.js";
import { edgeInWords, expand, hide, scene, select } from "./scene.js";

export function sceneTables({ pages, edges }) {
  const edgeRow = (edge) => [
    pageLink(scene.pages.get(edge.source)),
    relationTag(edge.type),
    pageLink(scene.pages.get(edge.target)),
    el("span.muted", timing(edge)),
    el(
      "button.link",
      {
        "data-key": edgeKey(edge),
        "aria-label": `Why ${edgeInWords(edge)}`,
        onclick: () => select({ edge }),
      },
      counted(sentencesOf(edge).length, "sentence"),
    ),
  ];
  const pageRow = (page) => [
    [
      pageLink(page),
      " ",
      scene.found.answers.includes(page.slug) && scene.view.origin.ask && el("span.badge.good", "answer"),
      statusBadge(page),
    ],
    el("span.muted", page.type),
    el("span.figure", number(page.degree)),
    el(
      "span.row",
      iconButton("plus", `Expand ${page.title}`, () => expand(page.slug), { "data-key": `expand ${page.slug}` }),
      iconButton("hide", `Hide ${page.title}`, () => hide(page.slug)),
    ),
  ];
  const askedFirst = edges.toSorted((a, b) => a.quiet - b.quiet);
  return [
    el("h2", "Edges"),
    edges.length
      ? table("Edges", ["From", "Relation", "To", "When", "Evidence"], askedFirst.map(edgeRow))
      : el("p.muted", "No edges show. Expand a page, or check the legend and the date."),
    el("h2", "Pages"),
    table("Pages", ["Page", "Type", "Edges", "Actions"], pages.map(pageRow)),
  ];
}
