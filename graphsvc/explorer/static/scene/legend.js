// The types and relations in the scene, each a switch.

import { el } from "../base/dom.js";
import { typeMark } from "../base/marks.js";
import { UNTYPED, relationHue } from "../base/schema.js";
import { number, spoken } from "../base/words.js";
import { scene, showMentions, toggle } from "./scene.js";

export function legend({ edges }) {
  const { view } = scene;
  const byUse = (members) =>
    [...Map.groupBy(members, (member) => member.type)].sort(
      ([a, as], [b, bs]) => (a === UNTYPED) - (b === UNTYPED) || bs.length - as.length,
    );
  const entry = (kind, name, swatch, count, isOn, onclick) =>
    el(
      "button",
      { "aria-pressed": isOn, "data-key": `${kind} ${name}`, title: `${isOn ? "Hide" : "Show"} this ${kind}`, onclick },
      swatch,
      el("bdi", spoken(name)),
      " ",
      el("small", number(count)),
    );

  const types = byUse(scene.pages.values()).map(([name, pages]) =>
    entry("type", name, typeMark(name), pages.length, !view["without-type"].has(name), () =>
      toggle("without-type", name),
    ),
  );
  const relations = byUse(scene.edges.values()).map(([name, members]) => {
    const swatch = el(`i.stroke.${relationHue(name)}`);
    if (name !== UNTYPED)
      return entry("relation", name, swatch, members.length, !view["without-relation"].has(name), () =>
        toggle("without-relation", name),
      );
    const isOn = view.mentions ?? edges.filter((edge) => edge.type === UNTYPED).length === members.length;
    return entry("relation", name, swatch, members.length, isOn, () => showMentions(!isOn));
  });
  const dashes = edges.some((edge) => edge.over) && el("span.key", el("i.stroke.dashed.hue-plain"), "ended");
  return [types, relations.length > 0 && el("span.divider"), relations, dashes];
}
