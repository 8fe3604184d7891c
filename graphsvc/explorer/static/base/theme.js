// Light or dark: the system's choice until the person makes their own.

const KEY = "graphsvc-theme";
const system = matchMedia("(prefers-color-scheme: dark)");
const listeners = [];
const colours = new Map();

export const onTheme = (listener) => listeners.push(listener);

export function toggleTheme() {
  localStorage.setItem(KEY, current() === "dark" ? "light" : "dark");
  apply();
}

/** A colour of the style sheet, in a form that a canvas takes. */
export function colour(name) {
  if (!colours.has(name)) {
    const probe = document.body.appendChild(document.createElement("i"));
    probe.style.color = `var(--${name})`;
    colours.set(name, getComputedStyle(probe).color);
    probe.remove();
  }
  return colours.get(name);
}

function current() {
  return localStorage.getItem(KEY) ?? (system.matches ? "dark" : "light");
}

function apply() {
  document.documentElement.dataset.theme = current();
  colours.clear();
  for (const listener of listeners) listener();
}

system.addEventListener("change", apply);
apply();
