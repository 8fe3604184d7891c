// The opening section: the search box, the schema, and the best-connected pages.

import { get } from "../base/api.js";
import { el, fill } from "../base/dom.js";
import { vault } from "../base/live.js";
import { graphAddress, ranking, typeMark } from "../base/marks.js";
import { schema } from "../base/schema.js";
import { searchBox } from "../base/searchbox.js";
import { empty, present } from "../base/states.js";
import { number } from "../base/words.js";
import { schemaMap } from "./schema-map.js";

const EXAMPLES = 3;
const HUBS = 20;
const search = searchBox();
const [examples, filters, best, cards] = [
  el("div.examples"),
  el("div.chips", { role: "group", "aria-label": "Types" }),
  el("div.scrolls"),
  el("div.cards"),
];
const map = schemaMap(choose);
const bestCard = el(
  "section.card",
  el("header", el("h2", "Best connected"), el("small", "by number of edges")),
  filters,
  best,
);
let chosenType = null;

export const section = {
  element: el("div.overview", el("div.hero", el("h1", "What do you want to know?"), search, examples), cards),
  enter() {
    search.querySelector("input").value = "";
    search.querySelector("input").focus();
    refresh();
  },
  refresh,
};

async function refresh() {
  fill(
    examples,
    schema.examples.slice(0, EXAMPLES).map((ask) => el("a.chip", { href: graphAddress({ ask }) }, ask)),
  );
  if (!vault.pages) {
    const write = el("button.link", { onclick: writeFirstPage }, "write the first page");
    fill(
      cards,
      el(
        "section.card.wide",
        empty(
          "This vault has no pages yet",
          "Put Markdown files in its folder and they will appear here, or ",
          write,
          ".",
        ),
      ),
    );
    return;
  }
  if (!bestCard.parentNode) fill(cards, map.element, bestCard);
  await Promise.all([listBest(), map.update()]);
}

async function writeFirstPage() {
  const { openEditor } = await import("../panels/editor.js");
  openEditor("first-page", { isNew: true });
}

function choose(type) {
  chosenType = type === chosenType ? null : type;
  listBest();
}

function listBest() {
  const filter = ({ name, count }) =>
    el(
      "button.chip",
      { "aria-pressed": name === chosenType, "data-key": name, onclick: () => choose(name) },
      typeMark(name),
      el("bdi", name),
      " ",
      el("small", number(count)),
    );
  fill(filters, schema.types.filter((type) => type.count).map(filter));
  return present(best, async () => {
    const { pages } = await get("/v1/hubs", { type: chosenType, limit: chosenType ? 100 : HUBS });
    return ranking(pages.map((page) => [page, page.degree]));
  });
}
