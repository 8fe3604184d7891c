// Starts the explorer, and shows the section that the address names.

import { fill } from "./base/dom.js";
import { onWrite, watchVault } from "./base/live.js";
import { loadSchema } from "./base/schema.js";
import { searchBox } from "./base/searchbox.js";
import { sessionControls } from "./base/session.js";
import { failure, loading } from "./base/states.js";
import { graphSection } from "./views/graph.js";
import { healthSection } from "./views/health.js";
import { overviewSection } from "./views/overview.js";

// A section has an `element`, `enter(parameters)`, `refresh()` and maybe `leave()`.
const SECTIONS = new Map([["graph", graphSection], ["health", healthSection], ["overview", overviewSection]]);
const main = document.querySelector("main");
const search = searchBox();
let section = null;

function route() {
  const [path, query = ""] = location.hash.slice("#/".length).split(/\?(.*)/s);
  const name = SECTIONS.has(path) ? path : "overview";
  const parameters = new URLSearchParams(query);
  document.body.dataset.section = name;
  document.title = `${name[0].toUpperCase()}${name.slice(1)} · graphsvc`;
  for (const link of document.querySelectorAll(".bar nav a")) {
    link.ariaCurrent = link.id === `to-${name}` ? "page" : null;
  }
  search.querySelector("input").value = parameters.get("ask") ?? "";
  if (section !== SECTIONS.get(name)) {
    section?.leave?.();
    section = SECTIONS.get(name);
    fill(main, section.element);
  }
  section.enter(parameters);
}

async function start() {
  fill(main, loading("Reading the vault. The first index of a large one takes a while."));
  try {
    await watchVault();
    await loadSchema();
  } catch (error) {
    fill(main, failure(error, start));
    return;
  }
  onWrite(async () => {
    await loadSchema();
    await section.refresh();
  });
  addEventListener("hashchange", route);
  route();
}

addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.closest("input, textarea, select, dialog")) {
    event.preventDefault();
    (main.querySelector(".searchbox input") ?? search.querySelector("input")).select();
  }
});
fill(document.getElementById("search"), search);
fill(document.getElementById("session"), sessionControls());
start();
