// A commit, which unfolds into the edges that it gained and lost.

import { get } from "./api.js";
import { el } from "./dom.js";
import { edgeDiff, linkTo } from "./marks.js";
import { present } from "./states.js";
import { ago, shortCommit } from "./words.js";

const MOST_EDGES = 12;
const unfolded = new Map(); // so that a write elsewhere does not fold what the person is reading

/** With `concerning`, only the edges that touch or cite one of those pages are listed. */
export function commitRow({ commit, subject, author, time }, { open = false, extra, concerning } = {}) {
  const holder = el("div");
  const concerns = (edge) => !concerning || [edge.source, edge.target, ...edge.evidence.map(({ page }) => page)].some((slug) => concerning.includes(slug));

  async function edges() {
    const { gained, lost, ended, changed } = await get("/v1/diff", { after: commit });
    const [added, removed, redated] = [gained, lost, [...ended, ...changed]].map((listed) => listed.filter(concerns));
    const diff = edgeDiff({ edges_added: added, edges_removed: removed, edges_changed: redated }, (slug) => linkTo(slug, slug), MOST_EDGES);
    return [diff ?? el("p.hint", "No edge changed."), extra];
  }

  function toggled() {
    unfolded.set(commit, details.open);
    if (details.open && !holder.firstChild) present(holder, edges);
  }

  const details = el(
    "details",
    { open: unfolded.get(commit) ?? open, ontoggle: toggled },
    el("summary", { "data-key": commit }, el("span.grow", el("bdi", subject), el("small", el("bdi", author), ` · ${ago(time)}`)), el("code", { title: commit }, shortCommit(commit))),
    holder,
  );
  return el("li", details);
}
