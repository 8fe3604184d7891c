// The health section: the index, the doctor's work lists, recent changes, hubs and communities.

import { get } from "../base/api.js";
import { el, fill } from "../base/dom.js";
import { onStatus, vault } from "../base/live.js";
import { graphAddress, pageLink, ranking } from "../base/marks.js";
import { empty, present } from "../base/states.js";
import { counted, number } from "../base/words.js";
import { recentChanges } from "./changes.js";
import { workLists } from "./findings.js";

const NAMED_MEMBERS = 4;
const [figures, findings, changes, hubs, groups] = [el("div.figures"), el("div"), el("div"), el("div"), el("div")];
const card = (title, note, body) =>
  el("section.card", { "aria-label": title }, el("header", el("h2", title), el("small", note)), body);

export const section = {
  element: el(
    "div.health",
    figures,
    el(
      "div.columns",
      el(
        "div",
        card("Work lists", "what the doctor found", findings),
        card("Recent changes", "as edges gained and lost", changes),
      ),
      el(
        "div",
        card("Hubs", "by share of PageRank", hubs),
        card("Communities", "pages that link mostly to each other", groups),
      ),
    ),
  ),
  enter: refresh,
  refresh,
};

async function refresh() {
  showFigures();
  let survey;
  const surveyed = () => (survey ??= get("/v1/communities").finally(() => (survey = null)));
  await Promise.all([
    present(findings, workLists),
    present(changes, recentChanges),
    present(hubs, async () => hubList(await surveyed())),
    present(groups, async () => communityList(await surveyed())),
  ]);
}

function showFigures() {
  const { pages, edges, unreadable, problem, vectors_pending: vectors, leads_pending: leads } = vault;
  const figure = (name, value, note, tone = "plain") =>
    el(`div.card.${tone}`, el("small.kicker", name), el("strong", value), el("small", note));
  fill(
    figures,
    figure(
      "Pages",
      number(pages),
      unreadable ? `and ${counted(unreadable, "unreadable file")}` : "every file is readable",
      unreadable ? "warn" : "plain",
    ),
    figure("Edges", number(edges), `${(edges / (pages || 1)).toFixed(1)} for each page`),
    problem
      ? figure("Graph and text index", "Unknown", problem.message, "warn")
      : figure("Graph and text index", "Current", "holds every write that has returned", "good"),
    vectors
      ? figure(
          "Vector index",
          `${number(vectors)} behind`,
          `${counted(leads, "page")} cannot be found by meaning yet`,
          "warn",
        )
      : figure("Vector index", "No lag", "nothing is waiting to be embedded", "good"),
  );
}

function hubList({ hubs: ranked }) {
  if (!ranked.length) return empty("No edges yet", "Link one page to another with [[its name]].");
  return ranking(
    ranked.map(({ page, pagerank }) => [page, pagerank]),
    (share) => `${(100 * share).toFixed(1)}%`,
  );
}

function communityList({ communities, surveyed }) {
  if (!communities.length) return empty("No communities yet", "They appear once pages link to each other.");
  const row = ({ size, members }) =>
    el(
      "li",
      el(
        "div.row.spread",
        el("strong", counted(size, "page")),
        el(
          "a",
          { href: graphAddress(members.map(({ slug }) => ["n", slug])) },
          size > members.length ? `Draw the top ${members.length}` : "Draw them",
        ),
      ),
      el("div.members", members.slice(0, NAMED_MEMBERS).map(pageLink)),
    );
  return [
    el("ol.results", communities.map(row)),
    surveyed < vault.pages && el("p.hint", `Among the ${number(surveyed)} best-connected pages.`),
  ];
}

onStatus(() => figures.isConnected && showFigures());
