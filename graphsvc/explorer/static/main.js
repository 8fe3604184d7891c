// Starts the explorer, and shows the section that the address names.

import { fill } from "./base/dom.js";
import { onWrite, watchVault } from "./base/live.js";
import { loadSchema } from "./base/schema.js";
import { searchBox } from "./base/searchbox.js";
import { sessionControls } from "./base/session.js";
import { failure, loading } from "./base/states.js";

// Each is a module in views/, whose `section` has an `element`, `enter(parameters)`, `refresh()` and maybe `leave()`.
const SECTIONS = ["overview", "graph", "health"];
const RETRY_MILLISECONDS = 1000;
const main = document.querySelector("main");
const search = searchBox();
let section = null;

async function wanted() {
  const { hash } = location;
  const [path, query = ""] = hash.slice("#/".length).split(/\?(.*)/s);
  const name = SECTIONS.includes(path) ? path : SECTIONS[0];
  const { section: next } = await import(`./views/${name}.js`);
  return hash === location.hash ? { name, next, parameters: new URLSearchParams(query) } : wanted();
}

async function route() {
  const { name, next, parameters } = await wanted();
  document.body.dataset.section = name;
  document.title = `${name[0].toUpperCase()}${name.slice(1)} · graphsvc`;
  for (const link of document.querySelectorAll(".bar nav a")) {
    link.ariaCurrent = link.id === `to-${name}` ? "page" : null;
  }
  search.querySelector("input").value = parameters.get("ask") ?? "";
  if (section !== next) {
    section?.leave?.();
    section = next;
    fill(main, section.element);
  }
  section.enter(parameters);
}

async function start() {
  if (!main.querySelector(".loading"))
    fill(main, loading("Reading the vault. The first index of a large one takes a while."));
  try {
    await Promise.all([watchVault(), loadSchema(), wanted()]);
  } catch (error) {
    if (error.status === 503) setTimeout(start, RETRY_MILLISECONDS);
    else fill(main, failure(error, start));
    return;
  }
  onWrite(async () => {
    await loadSchema();
    await section?.refresh();
  });
  addEventListener("hashchange", route);
  await route();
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
