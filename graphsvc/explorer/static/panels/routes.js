// The panels of scenes that are not questions: paths, a chain of succession, and a guide for the rest.

import { el } from "../base/dom.js";
import { pageLink, statusBadge } from "../base/marks.js";
import { empty } from "../base/states.js";
import { counted } from "../base/words.js";
import { scene, titleOf } from "../scene/scene.js";
import { heading, section, steps } from "./parts.js";

const GUIDE = [
  ["Click a page", "to read it, edit it, or expand it by relation."],
  ["Click an edge", "to see the sentences behind it, and to correct it."],
  ["Double-click a page", "to bring in its neighbours."],
  ["Click the legend", "to hide or show a type or a relation."],
  ["Copy the address", "to share exactly this view."],
  ["Switch to Table", "to do all of this by keyboard."],
];

export function guidePanel() {
  const tip = ([action, effect]) => el("li", el("strong", action), " ", effect);
  return {
    content: [
      el("header", el("small.kicker", "Nothing selected"), heading("Explore the graph")),
      el("ul.guide", GUIDE.map(tip)),
    ],
  };
}

export function pathPanel() {
  const { from, to } = scene.view.origin;
  const { paths } = scene.found.reply;
  return {
    content: [
      el("header", el("small.kicker", "Paths"), heading(el("bdi", titleOf(from)), " to ", el("bdi", titleOf(to)))),
      paths.map((path, index) =>
        section(`${index ? "Another" : "Best"} path · ${counted(path.length, "step")}`, steps(path)),
      ),
      !paths.length && empty("No short path joins them", "Expand either page to see where it leads."),
    ],
  };
}

export function chainPanel() {
  const { proof, answers, reply } = scene.found;
  const order = new Set(answers.length ? answers : reply.pages.map((page) => page.slug));
  for (const slug of order) for (const edge of proof) if (edge.source === slug) order.add(edge.target);
  const link = (slug) => {
    const page = reply.pages.find((each) => each.slug === slug);
    const standing = answers.includes(slug) ? el("span.badge.good", "current") : statusBadge(page);
    return el(
      "li",
      el("div.row.spread", el("time", page.date ?? "No date"), standing),
      pageLink(page),
      steps(
        proof.filter((edge) => edge.source === slug),
        slug,
      ),
    );
  };
  return {
    content: [
      el("header", el("small.kicker", "Supersession chain"), heading(titleOf(scene.view.origin.chain))),
      !answers.length &&
        el("p.notice", "These pages replace one another in a circle, so none is current. Deny the edge that is wrong."),
      section("Newest first", el("ol.timeline", [...order].map(link))),
    ],
  };
}
