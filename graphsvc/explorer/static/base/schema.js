// The vault's types and relations, and the colour of each.

import { get } from "./api.js";

export const UNTYPED = "mentions";
const HUES = 12;
// A name keeps its colour while the tab is open, though writes may change the order of use.
const typeHues = new Map();
const relationHues = new Map();

export const schema = { types: [], relations: [], examples: [] };

export async function loadSchema() {
  Object.assign(schema, await get("/v1/schema"));
  for (const type of schema.types) typeHue(type.name);
  for (const each of schema.relations) relationHue(each.name);
}

export const relation = (name) => schema.relations.find((each) => each.name === name);
export const statedFirst = (groups) => groups.toSorted((a, b) => (a.type === UNTYPED) - (b.type === UNTYPED));
export const successions = () => schema.relations.filter((each) => each.succession).map((each) => each.name);

/** Each hue is both a CSS class and a CSS variable. */
export const typeHue = (name) => hue(typeHues, name, 0);
export const relationHue = (name) => (name === UNTYPED ? "hue-plain" : hue(relationHues, name, 3));

function hue(assigned, name, first) {
  if (!assigned.has(name)) assigned.set(name, `hue-${(first + assigned.size) % HUES}`);
  return assigned.get(name);
}
