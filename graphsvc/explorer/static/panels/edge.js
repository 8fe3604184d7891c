// An edge: the sentences behind it, and the ways to correct it.

import { at, get } from "../base/api.js";
import { el } from "../base/dom.js";
import { relationTag, sentencesOf } from "../base/marks.js";
import { relation } from "../base/schema.js";
import { empty, eventually } from "../base/states.js";
import { ago, counted, shortCommit, timing } from "../base/words.js";
import { scene } from "../scene/scene.js";
import { corrections } from "./corrections.js";
import { citation, heading, nameOf, section } from "./parts.js";

export async function edgePanel() {
  const { source, type, target } = scene.view.edge;
  const {
    edges: [edge],
  } = await get("/v1/edges", { source, type, target, when: "ever" });
  const header = el(
    "header",
    el("small.kicker", "Edge"),
    heading(el("span.triple", nameOf(source), relationTag(type), nameOf(target))),
  );
  if (!edge)
    return {
      content: [
        header,
        empty("This edge is gone", "No page states it now, or one denies it. A page's history has the change."),
      ],
    };
  const sentences = sentencesOf(edge);
  const { description } = relation(type) ?? {};
  return {
    content: [
      header,
      el(
        "p.row",
        edge.ended && el("span.badge.warn", "ended"),
        el("span.muted", timing(edge) || "No dates are stated"),
      ),
      corrections(edge),
      section(`Why · ${counted(sentences.length, "sentence")}`, el("ol.evidence", sentences.map(evidence))),
      description && el("p.hint", relationTag(type), ` means “${description}”.`),
    ],
  };
}

function evidence(sentence) {
  const commit = eventually("dd", async () => {
    const { version } = await get(at("blame", sentence.page), { line: sentence.line });
    if (!version) return el("span.muted", "not committed yet");
    return [
      el("code", { title: version.commit }, shortCommit(version.commit)),
      " ",
      el("bdi", version.author),
      `, ${ago(version.time)}`,
    ];
  });
  return el(
    "li",
    el("blockquote", sentence.text),
    el(
      "dl.facts",
      el("dt", "Page"),
      el("dd", citation(sentence)),
      el("dt", "Rule"),
      el("dd", sentence.rules.join("; ")),
      el("dt", "Commit"),
      commit,
    ),
  );
}
