// The canvas's style sheet.

import { colour } from "../base/theme.js";

const FONT = "Inter, system-ui, sans-serif";
const NODE_TEXT = 12.5;
export const EDGE_TEXT = 11;
const LINE_HEIGHT = 1.15;
const ruler = document.createElement("canvas").getContext("2d");

export const labelGap = (node, scale) => (node.hasClass("answer") || node.hasClass("chosen") ? 11 : 6) * scale;

export function measure(text, size) {
  ruler.font = `600 ${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

export function labelSize(node) {
  const lines = node.data("label").split("\n");
  return {
    width: Math.max(...lines.map((line) => measure(line, NODE_TEXT))),
    height: lines.length * NODE_TEXT * LINE_HEIGHT,
  };
}

/** `scale` enlarges text when the view is zoomed out, so that it keeps its size on screen. */
export function look(scale) {
  const hue = (element) => colour(element.data("hue"));
  const line = Math.sqrt(scale);
  const size = (node) => node.data("size") * line;
  const gap = (node) => labelGap(node, scale);
  const plate = {
    "text-background-color": colour("canvas"),
    "text-background-shape": "roundrectangle",
    "font-family": FONT,
  };
  const rules = {
    node: {
      ...plate,
      width: size,
      height: size,
      "background-color": hue,
      "background-image": "data(picture)",
      "background-width": "58%",
      "background-height": "58%",
      "border-width": 2 * line,
      "border-color": colour("canvas"),
      "border-position": "outside",
      label: "data(label)",
      color: colour("text"),
      "font-size": NODE_TEXT * scale,
      "font-weight": 500,
      "line-height": LINE_HEIGHT,
      "text-wrap": "wrap",
      "text-valign": "bottom",
      "text-margin-y": gap,
      "text-events": "yes",
      "text-background-opacity": 0.92,
      "text-background-padding": 1.5 * scale,
      "overlay-opacity": 0,
      "underlay-shape": "ellipse",
      "underlay-color": hue,
      "underlay-padding": 8 * line,
    },
    "node.above": { "text-valign": "top", "text-margin-y": (node) => -gap(node) },
    "node.right": { "text-valign": "center", "text-halign": "right", "text-margin-y": 0, "text-margin-x": gap },
    "node.left": {
      "text-valign": "center",
      "text-halign": "left",
      "text-margin-y": 0,
      "text-margin-x": (node) => -gap(node),
    },
    // Edges leave a hub on every side, so its title goes inside it.
    "node.hub": {
      shape: "round-rectangle",
      "corner-radius": 14 * scale,
      "underlay-shape": "round-rectangle",
      width: (node) => (labelSize(node).width + 30) * scale,
      height: (node) => (labelSize(node).height + 22) * scale,
      "background-color": colour("surface"),
      "background-image": "none",
      "border-color": hue,
      "border-width": 2.5 * line,
      "text-valign": "center",
      "text-margin-y": 0,
      "text-background-opacity": 0,
    },
    "node.start, node.answer": { "font-weight": 600 },
    "node.answer": { "underlay-opacity": 0.24 },
    "node.retired": { "background-opacity": 0.4, color: colour("faint") },
    "node.pinned": {
      "outline-width": 2 * line,
      "outline-color": colour("text"),
      "outline-style": "dotted",
      "outline-offset": 2,
    },
    "node.chosen": { "outline-width": 2.5 * line, "outline-color": colour("text"), "outline-offset": 1 },
    "node.hub.chosen": {
      "outline-width": 0,
      "underlay-opacity": 0.24,
      "underlay-padding": 7 * line,
      "underlay-corner-radius": 21 * scale,
    },
    edge: {
      ...plate,
      width: 1.5 * line,
      "line-color": hue,
      "line-opacity": 0.85,
      "curve-style": "straight",
      "z-index": 2,
      "target-arrow-shape": "triangle",
      "target-arrow-color": hue,
      "arrow-scale": 0.95,
      "target-distance-from-node": 3,
      "source-distance-from-node": 2,
      label: "data(label)",
      color: (edge) => colour(`${edge.data("hue")}-ink`),
      "font-size": EDGE_TEXT * scale,
      "font-weight": 500,
      "text-rotation": "autorotate",
      "text-background-opacity": 1,
      "text-background-padding": 2.5 * scale,
      "text-events": "yes",
      "overlay-opacity": 0,
      "underlay-color": hue,
      "underlay-padding": 5 * line,
    },
    "edge[bend != 0]": {
      "curve-style": "unbundled-bezier",
      "control-point-distances": "data(bend)",
      "control-point-weights": 0.5,
    },
    "edge[shiftX]": { "text-margin-x": "data(shiftX)", "text-margin-y": "data(shiftY)" },
    "edge.proves": { width: 2.2 * line, "line-opacity": 1 },
    "edge.crowded": { width: 1.1 * line, "line-opacity": 0.45, "arrow-scale": 0.8 },
    "edge.quiet": {
      "z-index": 1,
      width: line,
      "line-opacity": 0.3,
      "arrow-scale": 0.75,
      "text-opacity": 0.75,
      "font-size": (EDGE_TEXT - 1) * scale,
    },
    "edge.quiet.crowded": { "line-opacity": 0.13 },
    "edge.over": { "line-style": "dashed", "line-dash-pattern": [6 * line, 5 * line] },
    ".unlabelled": { label: "" },
    ".faded, .absent": { opacity: 0.2 },
    "edge.quiet.near": { "line-opacity": 0.9, "text-opacity": 1 },
    ".hovered, edge.chosen": { label: "data(label)", "z-index": 9, opacity: 1, "text-background-opacity": 1 },
    "edge.hovered, edge.chosen": { "line-opacity": 1, "underlay-opacity": 0.18 },
    core: { "active-bg-opacity": 0 },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style }));
}
