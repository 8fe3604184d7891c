// Line drawings on a grid of 24.

import { el } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";
const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const CONTROLS = {
  search: `${ring(11, 11, 6.5)}M16 16l4.5 4.5`,
  ask: "M4 5h16v11H10l-4.5 4v-4H4z",
  undo: "M8 5 3.5 9.5 8 14M4 9.5h10.5a5 5 0 0 1 0 10H10",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  arrange: "M3 7h3.5c5.5 0 4.5 10 10 10H21M3 17h3.5c5.5 0 4.5-10 10-10H21M18 4l3 3-3 3M18 14l3 3-3 3",
  fade: `${ring(12, 12, 3)}${ring(12, 12, 8.5)}`,
  picture: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M4.5 20h15",
  pin: "M9 4h6v6l3 4H6l3-4zM12 14v7",
  hide: "M3 12q9-12 18 0-9 12-18 0M4.5 20 19.5 4",
  edit: "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
  path: `${ring(5, 18, 2.2)}${ring(19, 6, 2.2)}M7.5 18H15a3 3 0 0 0 0-6H9a3 3 0 0 1 0-6h7.5`,
  centre: `${ring(12, 12, 6)}M12 2.5V8M12 16v5.5M2.5 12H8M16 12h5.5`,
  back: "M14.5 6l-6 6 6 6",
  close: "M6 6l12 12M18 6 6 18",
  plus: "M12 5.5v13M5.5 12h13",
  minus: "M5.5 12h13",
  check: "M5 12.5l4.5 4.5L19 7.5",
  theme: "M20 14A8.3 8.3 0 1 1 10 4a6.8 6.8 0 0 0 10 10",
  leave: "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
};

// Any other type of page is drawn with its initial.
const TYPES = new Map([
  ["person", `${ring(12, 8, 3.7)}M5 20a7 6 0 0 1 14 0`],
  ["company", "M5 20V4h9v16M14 10h5v10M3 20h18M8.5 8h2M8.5 12h2M8.5 16h2"],
  ["team", `${ring(9, 8.5, 3.2)}M3 19.5a6 5.2 0 0 1 12 0M16 5.5a3.2 3.2 0 0 1 0 6M18 14.7q3 1.5 3 4.8`],
  ["meeting", "M4.5 6h15v14h-15zM4.5 11h15M8.5 3.5v4M15.5 3.5v4"],
  ["decision", CONTROLS.check],
  ["service", "M4 5h16v6H4zM4 13.5h16v6H4zM7.5 8h1M7.5 16.5h1"],
  ["project", "M6 21V4h12l-3 4.5 3 4.5H6"],
  ["note", "M6 3.5h8l4 4v13H6zM9.5 12h5M9.5 16h5"],
]);

export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.ariaHidden = true;
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", CONTROLS[name]);
  return svg;
}

export function iconButton(name, label, onclick, attributes = {}) {
  return el(
    "button.icon",
    { type: "button", title: label, "aria-label": label, "data-key": name, onclick, ...attributes },
    icon(name),
  );
}

/** The address of a white picture that stands for a type of page. */
export function typePicture(type) {
  const initial = type.match(/[\p{L}\p{N}]/u)?.[0].toUpperCase() ?? "";
  const drawing = TYPES.has(type)
    ? `<path d="${TYPES.get(type)}" fill="none" stroke="#fff" stroke-width="2" stroke-linecap="round" stroke-linejoin="round"/>`
    : `<text x="12" y="19" text-anchor="middle" font-family="Helvetica,Arial,sans-serif" font-size="19" font-weight="700" fill="#fff">${initial}</text>`;
  const svg = `<svg xmlns="${SVG}" width="96" height="96" viewBox="0 0 24 24">${drawing}</svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}
