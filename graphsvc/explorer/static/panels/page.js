// A page: what can be done with it in the scene, and its text, relations, backlinks, timeline and history.

import { at, get } from "../base/api.js";
import { el, fill } from "../base/dom.js";
import { icon, iconButton } from "../base/icons.js";
import { graphAddress, pageLink, statusBadge, typeMark } from "../base/marks.js";
import { relationHue, statedFirst, successions } from "../base/schema.js";
import { completer } from "../base/searchbox.js";
import { present } from "../base/states.js";
import { number, spoken } from "../base/words.js";
import { EXPANSION, expand, hide, scene, toggle } from "../scene/scene.js";
import { openEditor } from "./editor.js";
import { historyTab } from "./history.js";
import { backlinksTab, relationsTab, timelineTab } from "./listings.js";
import { heading } from "./parts.js";
import { textTab } from "./text.js";

const TABS = {
  Text: textTab,
  Relations: relationsTab,
  Backlinks: backlinksTab,
  Timeline: timelineTab,
  History: historyTab,
};
let chosenTab = "Text";

export async function pagePanel({ isNew }) {
  const { node: slug, line } = scene.view;
  const [view, { groups }] = await Promise.all([
    get(at("view", slug)),
    get(at("neighbours", slug), { when: "ever", limit: 0 }),
  ]);
  const [actions, finder, expanders] = [
    el("div.row.actions"),
    el("div"),
    el("div.chips", { role: "group", "aria-label": "Expand" }),
  ];
  const { node } = view;
  const cited = line ?? (slug === view.page ? null : view.line);
  if (isNew && line) chosenTab = "Text";

  function findPath() {
    const pick = (page) => (location.hash = graphAddress({ from: slug, to: page.slug }));
    fill(
      finder,
      !finder.firstChild &&
        el("form", completer({ label: "Find the path to", placeholder: "Find the path to…", pick })),
    )
      .querySelector("input")
      ?.focus();
  }

  function update() {
    const isPinned = scene.view.pinned.has(slug);
    fill(
      actions,
      el(
        "button",
        {
          "data-key": "edit",
          disabled: !view.writable,
          title: view.writable ? null : "You may not write this page",
          onclick: () => openEditor(view.page, { line: cited }),
        },
        icon("edit"),
        "Edit",
      ),
      el("button", { "data-key": "path", onclick: findPath }, icon("path"), "Path to…"),
      groups.some((group) => successions().includes(group.type)) &&
        el(
          "a.button",
          { href: graphAddress({ chain: slug }), title: "What it replaced, and what replaced it" },
          "Chain",
        ),
      el("span.grow"),
      iconButton("centre", "Start a new scene from here", () => (location.hash = graphAddress({ page: slug }))),
      iconButton("pin", isPinned ? "Unpin" : "Pin in place", () => toggle("pinned", slug), {
        "aria-pressed": isPinned,
      }),
      iconButton("hide", "Hide from the scene", () => hide(slug)),
    );
    fill(
      expanders,
      statedFirst(groups).map((group) => expander(slug, group)),
    );
  }

  update();
  return {
    update,
    content: [
      el(
        "header",
        el(
          "small.kicker",
          typeMark(node.type),
          el("bdi", node.type),
          node.date && ` · ${node.date}`,
          statusBadge(node),
        ),
        heading(el("bdi", node.title)),
        el("p.slug", el("bdi", slug)),
      ),
      view.successor && el("p.notice", "Superseded. The current page is ", pageLink(view.successor)),
      actions,
      finder,
      expanders,
      await tabs({ ...view, cited, scrolls: isNew }),
    ],
  };
}

/** Says how many of a group's pages are in view, and how many a click will add, before anything is fetched. */
function expander(slug, group) {
  const end = group.direction === "out" ? "source" : "target";
  const inView = [...scene.edges.values()].filter((edge) => edge.type === group.type && edge[end] === slug).length;
  const next = Math.max(0, Math.min(EXPANSION, group.count - inView));
  const way = group.direction === "out" ? "outgoing" : "incoming";
  const label = `${spoken(group.type)}, ${way}: ${number(inView)} of ${number(group.count)} in view${next ? `. Add ${next}` : ""}`;
  return el(
    `button.chip.expander.${relationHue(group.type)}`,
    { "aria-label": label, title: label, "data-key": `${way} ${group.type}`, onclick: () => expand(slug, group) },
    el("bdi", group.direction === "out" ? `${spoken(group.type)} →` : `← ${spoken(group.type)}`),
    el("small", next ? `${number(inView)} of ${number(group.count)}` : number(group.count)),
    next > 0 && el("b", `+${next}`),
  );
}

async function tabs(view) {
  const names = Object.keys(TABS);
  const [list, pane] = [el("div.tabs", { role: "tablist", onkeydown: press }), el("div.pane", { role: "tabpanel" })];

  function open(name) {
    chosenTab = name;
    const tab = (each) =>
      el(
        "button",
        {
          role: "tab",
          "aria-selected": each === name,
          tabindex: each === name ? 0 : -1,
          "data-key": "tab",
          onclick: () => choose(each),
        },
        each,
      );
    fill(list, names.map(tab));
    pane.ariaLabel = name;
    return present(fill(pane), async () => TABS[name](view));
  }

  function choose(name) {
    open(name);
    list.querySelector("[aria-selected=true]").focus();
  }

  function press(event) {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (step) choose(names.at((names.indexOf(chosenTab) + step) % names.length));
  }

  await open(chosenTab);
  return [list, pane];
}
