// Pieces that several panels share.

import { el } from "../base/dom.js";
import { edgeKey, linkTo, pageLink, relationTag } from "../base/marks.js";
import { timing } from "../base/words.js";
import { edgeInWords, reveal, scene, titleOf } from "../scene/scene.js";

export const heading = (...content) => el("h2", { tabindex: -1 }, content);
export const section = (title, ...content) => el("section", el("h3", title), content);

/** A page that has been hidden from the scene is named by its slug. */
export const nameOf = (slug) => (scene.pages.has(slug) ? pageLink(scene.pages.get(slug)) : linkTo(slug, slug));

export const citation = ({ page, line }) => linkTo(page, el("bdi", `${page}:${line}`), line);

/** The edges of a path, each with its best sentence. `subject` goes unnamed, where it has just been named. */
export function steps(path, subject) {
  const step = (edge) =>
    el(
      "li",
      el(
        "button.step",
        {
          "data-key": edgeKey(edge),
          "aria-label": `Why ${edgeInWords(edge)}`,
          onclick: () => reveal({ edge }),
        },
        el(
          "span",
          edge.source !== subject && el("bdi", titleOf(edge.source)),
          " ",
          relationTag(edge.type),
          " ",
          el("bdi", titleOf(edge.target)),
          " ",
          el("small", timing(edge)),
        ),
        edge.evidence[0] && el("q", edge.evidence[0].text),
      ),
    );
  return el("ol.steps", path.map(step));
}
