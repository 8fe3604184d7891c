// A Cytoscape canvas that is given whole drawings, and changes only what differs from the last.

import { debounce } from "../base/dom.js";
import { colour, onTheme } from "../base/theme.js";
import { placeLabels } from "./labels.js";
import { layOut } from "./layout.js";
import { look } from "./look.js";

const MARGIN = { x: 116, y: 52 }; // on screen, for the labels of the outermost pages
const LARGEST_FIT = 1.15;
const PARALLEL_GAP = 44;
const DETOUR = 3; // in such gaps, to clear a page and its label
const PICTURE_PIXELS = 6000;

export class Canvas {
  #scale = 1;

  constructor(cytoscape, container, options = {}) {
    const cy = cytoscape({
      container,
      style: look(1),
      minZoom: 0.08,
      maxZoom: 2.5,
      boxSelectionEnabled: false,
      autounselectify: true,
      ...options,
    });
    this.cy = cy;
    cy.on(
      "zoom",
      debounce(() => this.#rescale() && this.relabel(), 120),
    );
    cy.on("mouseover mouseout", "node, edge", ({ type, target }) => {
      target.toggleClass("hovered", type === "mouseover");
      container.classList.toggle("pointing", type === "mouseover");
      container.title = type === "mouseover" ? target.data("tip") : "";
    });
    onTheme(() => cy.style(look(this.#scale)));
  }

  /** Each node and edge is `{ data, classes }`, and a node has a `position` or null. Returns the places it chose. */
  draw(nodes, edges) {
    const { cy } = this;
    spreadParallels(edges, new Map(nodes.map(({ data, position }) => [data.id, position])));
    const wanted = new Set([...nodes, ...edges].map(({ data }) => data.id));
    cy.batch(() => {
      cy.elements()
        .filter((element) => !wanted.has(element.id()))
        .remove();
      const fresh = [...nodes, ...edges].filter((given) => !update(cy.getElementById(given.data.id), given));
      cy.add(
        fresh.map(({ data, classes, position }) => ({
          scratch: { state: JSON.stringify([data, classes]) },
          data: { ...data },
          classes,
          position: { x: 0, y: 0, ...position },
        })),
      );
    });
    const loose = nodes.filter(({ position }) => !position).map(({ data }) => cy.getElementById(data.id));
    if (loose.length) layOut(cy, cy.collection(loose));
    return loose.map((node) => [node.data("slug"), { ...node.position() }]);
  }

  relabel() {
    placeLabels(this.cy, this.#scale);
  }

  fit() {
    const { cy } = this;
    cy.resize();
    const box = this.#extent();
    const zoom = Math.max(
      cy.minZoom(),
      Math.min(LARGEST_FIT, (cy.width() - 2 * MARGIN.x) / box.w, (cy.height() - 2 * MARGIN.y) / box.h),
    );
    cy.viewport({
      zoom,
      pan: { x: cy.width() / 2 - zoom * (box.x1 + box.w / 2), y: cy.height() / 2 - zoom * (box.y1 + box.h / 2) },
    });
    this.#rescale();
    this.relabel();
  }

  isAllInSight() {
    const [box, sight] = [this.#extent(), this.cy.extent()];
    const [x, y] = [MARGIN.x / 2 / this.cy.zoom(), MARGIN.y / 2 / this.cy.zoom()];
    return box.x1 - x > sight.x1 && box.x2 + x < sight.x2 && box.y1 - y > sight.y1 && box.y2 + y < sight.y2;
  }

  zoomBy(factor) {
    const { cy } = this;
    cy.zoom({ level: cy.zoom() * factor, renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 } });
  }

  picture() {
    const nodes = this.cy.nodes().style("bounds-expansion", MARGIN.y * this.#scale);
    const { w, h } = nodes.boundingBox();
    const picture = this.cy.png({
      output: "blob",
      full: true,
      bg: colour("canvas"),
      scale: Math.min(2, PICTURE_PIXELS / Math.max(w, h)),
    });
    nodes.removeStyle("bounds-expansion");
    return picture;
  }

  #extent() {
    return this.cy.nodes().boundingBox({ includeLabels: false, includeOverlays: false, includeUnderlays: false });
  }

  /** Whether text has had to change its size. */
  #rescale() {
    const scale = Math.round(10 * Math.max(1, 0.94 / this.cy.zoom())) / 10;
    if (scale === this.#scale) return false;
    this.#scale = scale;
    this.cy.style(look(scale));
    return true;
  }
}

/** False if the element is not there yet. Restyling is slow, so one that has not changed is left alone. */
function update(element, { data, classes, position }) {
  if (element.empty()) return false;
  const state = JSON.stringify([data, classes]);
  if (element.scratch("state") !== state) element.scratch("state", state).data(data).classes(classes);
  if (position && !element.grabbed() && (position.x !== element.position("x") || position.y !== element.position("y")))
    element.position({ ...position });
  return true;
}

/** Bends the edges that join one pair apart. None is straight if it is quiet, or would run through a page. */
function spreadParallels(edges, places) {
  const columns = Map.groupBy([...places.values()].filter(Boolean), ({ x }) => x);
  const isBlocked = ({ data }) => {
    const [from, to] = [places.get(data.source), places.get(data.target)];
    return from && from.x === to?.x && columns.get(from.x).some(({ y }) => (y - from.y) * (y - to.y) < 0);
  };
  for (const group of Map.groupBy(edges, ({ data }) => JSON.stringify([data.source, data.target].sort())).values()) {
    const isQuiet = ({ classes }) => classes.includes("quiet");
    const loud = group.filter((edge) => !isQuiet(edge));
    const first = isBlocked(group[0]) ? DETOUR : loud.length ? (1 - loud.length) / 2 : 0.8;
    [...loud, ...group.filter(isQuiet)].forEach(({ data }, index) => {
      data.bend = (first + index) * PARALLEL_GAP * (data.source < data.target ? 1 : -1);
    });
  }
}
