// The graph section: the scene with its tools, and the panel beside it.

import { debounce, el, fill, segments } from "../base/dom.js";
import { iconButton } from "../base/icons.js";
import { empty, failure, loading } from "../base/states.js";
import { counted, number } from "../base/words.js";
import { panel, updatePanel } from "../panels/panel.js";
import { writeView } from "../scene/address.js";
import { drawScene, savePicture, sceneCanvas } from "../scene/drawing.js";
import { legend } from "../scene/legend.js";
import { graphLibrary, libraryNotice } from "../scene/library.js";
import { adjust, arrange, canUndo, enter, onScene, refresh, reveal, scene, select, undo } from "../scene/scene.js";
import { shown } from "../scene/shown.js";
import { timeSlider } from "../scene/slider.js";
import { sceneTables } from "../scene/tables.js";

const ZOOM_STEP = 1.35;
const ADDRESS_MILLISECONDS = 100;
const [modes, tools, switches, cover] = [
  el("div.row"),
  el("div.row"),
  el("div.legend", { role: "group", "aria-label": "Legend" }),
  el("div.cover"),
];
const surface = el("div.canvas", {
  role: "img",
  "aria-label": "The graph. The table view holds the same pages and edges.",
});
const tables = el("div.tables");
const slider = timeSlider();
const stage = el(
  "div.stage",
  el("div.toolbar", modes, slider.element, tools),
  el("div.surface", surface, tables),
  switches,
);
const element = el("div.graph", { onclick: followLink }, stage, panel, cover);
let canvas = null;
let unseen = {}; // news that the canvas has missed while the tables were showing
let entries = 0;
let retry;
let address; // of the scene; if the window has another, a new scene is on its way
let state = "away"; // or "loading", "failed", "ready"

export const section = {
  element,
  enter: open,
  refresh: async () => (state === "failed" ? retry() : state === "ready" && refresh()),
  leave: () => (state = "away"),
};

async function open(parameters) {
  const turn = ++entries;
  state = "loading";
  address = location.hash;
  fill(cover, loading(parameters.has("ask") ? "Looking for the answer…" : "Loading the graph…"));
  try {
    const [cytoscape] = await Promise.all([graphLibrary(), enter(parameters)]);
    if (turn !== entries || state === "away") return;
    if (cytoscape) canvas ??= sceneCanvas(cytoscape, surface);
    state = "ready";
    render({ entered: true });
  } catch (problem) {
    if (turn !== entries) return;
    state = "failed";
    retry = () => open(parameters);
    fill(cover, failure(problem, retry));
  }
}

function render(news) {
  if (state !== "ready") return;
  const { view } = scene;
  const visible = shown();
  const asTables = view.table || !canvas;
  document.getElementById("to-graph").href = `#/graph?${writeView(view)}`;
  keepAddress();
  const isBlank = !scene.pages.size && !view.origin.ask && !canUndo();
  fill(
    cover,
    isBlank &&
      empty(
        "Nothing is in view",
        "Find a page or ask a question in the box above, or start from the ",
        el("a", { href: "#/" }, "overview"),
        ".",
      ),
  );
  fill(
    modes,
    canvas &&
      segments("View", ["Graph", "Table"], asTables ? "Table" : "Graph", (name) => adjust({ table: name === "Table" })),
    tally(visible),
  );
  fill(tools, toolButtons(asTables));
  fill(switches, legend(visible));
  slider.update();
  tables.hidden = !asTables;
  fill(tables, asTables && [!canvas && libraryNotice(), sceneTables(visible)]);
  updatePanel(news);
  const missed = { entered: news.entered || unseen.entered, grown: news.grown || unseen.grown };
  unseen = asTables ? missed : {};
  if (!asTables) drawScene(canvas, visible, missed);
}

// Browsers limit how often the address may change, and the slider can go past that.
const keepAddress = debounce(() => {
  if (state !== "ready" || location.hash !== address) return;
  history.replaceState(null, "", `#/graph?${writeView(scene.view)}`);
  address = location.hash;
}, ADDRESS_MILLISECONDS);

function tally({ pages, edges }) {
  const omitted = scene.omitted ? ` (${number(scene.omitted)} left out)` : "";
  return el("span.tally", `${counted(pages.length, "page")} · ${counted(edges.length, "edge")}${omitted}`);
}

function toolButtons(asTables) {
  const drawn = { disabled: asTables || !scene.pages.size };
  return [
    iconButton("undo", "Undo", undo, { disabled: !canUndo() }),
    iconButton("fade", "Fade all but the selection's neighbours", () => adjust({ fade: !scene.view.fade }), {
      ...drawn,
      "aria-pressed": scene.view.fade,
    }),
    iconButton("arrange", "Rearrange all but pinned pages", arrange, drawn),
    el("span.divider"),
    iconButton("minus", "Zoom out", () => canvas.zoomBy(1 / ZOOM_STEP), drawn),
    iconButton("plus", "Zoom in", () => canvas.zoomBy(ZOOM_STEP), drawn),
    iconButton("fit", "Fit to the window", () => canvas.fit(), drawn),
    iconButton("picture", "Save as a picture", () => savePicture(canvas), drawn),
  ];
}

function followLink(event) {
  const link = event.target.closest("a.to-page");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  reveal({ node: link.dataset.slug, line: Number(link.dataset.line) || null });
}

onScene(render);
addEventListener("keydown", (event) => {
  if (state !== "ready" || event.target.closest("input:not([type=range]), textarea, select, dialog")) return;
  if (event.key === "z" && (event.ctrlKey || event.metaKey)) undo();
  else if (event.key === "Escape") select();
});
