// The doctor's findings as work lists, each item with the action that mends it.

import { get } from "../base/api.js";
import { el } from "../base/dom.js";
import { linkTo } from "../base/marks.js";
import { empty, more } from "../base/states.js";
import { number, spoken } from "../base/words.js";
import { openEditor } from "../panels/editor.js";

const FIRST = 10;
const MOST = 5000;
const KINDS = new Map([
  ["unreadable", ["Unreadable files", "These are not in the graph. Mend the file as the message says."]],
  ["frontmatter", ["Broken frontmatter", "Edit it, or run graphsvc doctor --fix."]],
  ["sync_conflict", ["Sync conflicts", "Both sides are kept. Merge them into one page."]],
  ["cycle", ["Supersession cycles", "Deny the edge that points the wrong way."]],
  ["ambiguous", ["Ambiguous names", "Link the page that you mean by its path."]],
  ["conflict", ["Conflicting claims", "Pages disagree. Correct the one that is wrong."]],
  ["wrong_types", ["Relations between the wrong types", "Correct the relation, or the page's type."]],
  ["warning", ["Warnings", "These were read, but perhaps not as you meant."]],
  ["wanted", ["Wanted pages", "Links to pages that do not exist. Create the page, or mend the link."]],
  ["orphan", ["Orphans", "No edge leads to or from these pages. Link them, or delete them."]],
]);
const unfolded = new Map();

export async function workLists() {
  const { counts, findings } = await get("/v1/doctor", { limit: FIRST });
  if (!findings.length) return empty("Nothing to mend", "No broken links, ambiguous names, conflicts or orphans.");
  return [...Map.groupBy(findings, (finding) => finding.kind)].map(([kind, listed], place) => {
    const [title, advice] = KINDS.get(kind) ?? [spoken(kind)];
    const list = el(
      "details",
      { open: unfolded.get(kind) ?? place === 0, ontoggle: () => unfolded.set(kind, list.open) },
      el(
        "summary",
        el("span.grow", title),
        el(listed[0].fault ? "span.badge.bad" : "span.badge", number(counts[kind])),
      ),
      el("p.hint", advice),
      el("ul.results", rows(kind, listed, 0, counts[kind])),
    );
    return list;
  });
}

function rows(kind, listed, from, count) {
  const limit = Math.min(MOST, listed.length * 5);
  const next = async () => rows(kind, (await get("/v1/doctor", { kind, limit })).findings, listed.length, count);
  return [listed.slice(from).map(row), listed.length < Math.min(count, MOST) && more(next)];
}

function row({ kind, page, line, message, name }) {
  const place = el("bdi", line ? `${page}:${line}` : page);
  const create = () => openEditor(name, { isNew: true, text: `# ${name.split("/").at(-1)}\n\n` });
  return el(
    "li.row",
    el("div.grow", el("p", kind === "unreadable" ? place : linkTo(page, place, line)), el("p.snippet", message)),
    kind === "wanted" && el("button", { onclick: create, "aria-label": `Create ${name}` }, "Create"),
    el("button", { onclick: () => openEditor(page, { line: line || 1 }), "aria-label": `Edit ${page}` }, "Edit"),
  );
}
