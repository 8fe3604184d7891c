// What saving a draft would do to the graph, and why some of its links would not become edges.

import { edgeDiff } from "../base/changes.js";
import { el } from "../base/dom.js";
import { relationTag } from "../base/marks.js";
import { counted } from "../base/words.js";
import { titleOf } from "../scene/scene.js";
import { section } from "./parts.js";

const UNHEEDED = ["missing", "ambiguous", "withheld", "denied", "outweighed"];
const MOST_LISTED = 30;

export async function preview(explanation, goTo) {
  const { edges_added: added, edges_removed: removed, edges_changed: changed, claims, warnings } = explanation;
  const summary = [
    `${counted(added.length, "edge")} gained`,
    `${removed.length} lost`,
    changed.length && `${changed.length} redated`,
  ];
  const unheeded = [
    ...new Map(
      claims
        .filter((claim) => UNHEEDED.includes(claim.outcome))
        .map((claim) => [`${claim.line} ${claim.reason}`, claim]),
    ).values(),
  ];
  const row = ({ line, type, target, reason }) =>
    el(
      "li",
      el(
        "div.row.spread",
        el("span", relationTag(type), " ", el("bdi", titleOf(target))),
        el("button.link", { type: "button", onclick: () => goTo(line) }, `line ${line}`),
      ),
      el("p.hint", reason),
    );
  const diff = await edgeDiff({ gained: added, lost: removed, changed });
  return [
    section(
      "If you save",
      diff
        ? [el("p.summary", summary.filter(Boolean).join(", ")), diff]
        : el("p.muted", "No edge changes. As you type, those that you would gain and lose appear here."),
    ),
    warnings.map((warning) => el("p.notice", warning)),
    unheeded.length > 0 && section("Gives no edge", el("ul.results", unheeded.slice(0, MOST_LISTED).map(row))),
  ];
}
