// Edges gained and lost: by a draft, or by a commit.

import { get, post } from "./api.js";
import { el } from "./dom.js";
import { linkTo, relationTag } from "./marks.js";
import { statedFirst } from "./schema.js";
import { present } from "./states.js";
import { ago, number, shortCommit, timing } from "./words.js";

const MOST_DRAFTED = 100;
const MOST_COMMITTED = 12;
const diffs = new Map(); // by commit: they are slow to work out, and lists are redrawn on every write
const unfolded = new Map(); // so that a write elsewhere does not fold what the person is reading

/** Null if nothing changes. `name` makes an end of an edge from its slug and, if the page exists, its title. */
export async function edgeDiff(
  { gained, lost, changed },
  { name = (slug, title) => title ?? slug, most = MOST_DRAFTED } = {},
) {
  const all = statedFirst([
    ...gained.map((edge) => ({ ...edge, kind: "gained", sign: "+" })),
    ...lost.map((edge) => ({ ...edge, kind: "lost", sign: "−" })),
    ...changed.map((edge) => ({ ...edge, kind: edge.ended ? "ended" : "redated", sign: "~" })),
  ]);
  if (!all.length) return null;
  const listed = all.slice(0, most);
  const { pages } = await post("/v1/subgraph", { slugs: listed.flatMap((edge) => [edge.source, edge.target]) });
  const end = (slug) => el("bdi", name(slug, pages.find((page) => page.slug === slug)?.title));
  const row = (edge) =>
    el(
      `li.${edge.kind}`,
      el("b", { title: edge.kind, role: "img", "aria-label": edge.kind }, edge.sign),
      el("span", end(edge.source), " ", relationTag(edge.type), " ", end(edge.target), " ", el("small", timing(edge))),
    );
  return el("ul.diff", listed.map(row), all.length > most && el("li.muted", `and ${number(all.length - most)} more`));
}

/** A commit that unfolds into its edges. With `concerning`, only those that touch or cite these pages. */
export function commitRow({ commit, subject, author, time }, { open = false, extra, concerning } = {}) {
  const holder = el("div");
  const concerns = (edge) =>
    !concerning ||
    [edge.source, edge.target, ...edge.evidence.map(({ page }) => page)].some((slug) => concerning.includes(slug));

  async function edges() {
    const { gained, lost, ended, changed } = diffs.get(commit) ?? (await fetchDiff(commit));
    const changes = {
      gained: gained.filter(concerns),
      lost: lost.filter(concerns),
      changed: [...ended, ...changed].filter(concerns),
    };
    const diff = await edgeDiff(changes, {
      name: (slug, title) => (title ? linkTo(slug, title) : slug),
      most: MOST_COMMITTED,
    });
    return [diff ?? el("p.hint", "No edge changed."), extra];
  }

  function toggled() {
    unfolded.set(commit, details.open);
    if (details.open && !holder.firstChild) present(holder, edges);
  }

  const details = el(
    "details",
    { open: unfolded.get(commit) ?? open, ontoggle: toggled },
    el(
      "summary",
      { "data-key": commit },
      el("span.grow", el("bdi", subject), el("small", el("bdi", author), ` · ${ago(time)}`)),
      el("code", { title: commit }, shortCommit(commit)),
    ),
    holder,
  );
  return el("li", details);
}

async function fetchDiff(commit) {
  return diffs.set(commit, await get("/v1/diff", { after: commit })).get(commit);
}
