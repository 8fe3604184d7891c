// A view is everything about a scene that the person chose. It lives in the address, and undo keeps copies of it.

const ORIGINS = ["page", "ask", "plan", "from", "to", "chain"];
const SETS = ["pinned", "hidden", "opened", "without-relation", "without-type"];
const FLAGS = ["fade", "table"];

export function readView(parameters) {
  const places = (parameters.get("xy") ?? "").split("*").map(readPlace);
  const [source, type, target] = parameters.getAll("edge");
  const origin = Object.fromEntries(
    ORIGINS.filter((name) => parameters.get(name)).map((name) => [name, parameters.get(name)]),
  );
  return {
    origin,
    places: new Map(parameters.getAll("n").map((slug, index) => [slug, places[index] ?? null])), // null until laid out
    ...Object.fromEntries(SETS.map((name) => [name, new Set(parameters.getAll(name))])),
    ...Object.fromEntries(FLAGS.map((name) => [name, parameters.has(name)])),
    mentions: parameters.has("mentions") ? parameters.get("mentions") === "on" : null, // null: only where there is nothing else
    at: parameters.get("at")?.match(/^\d{4}-(0[1-9]|1[0-2])$/)?.[0] ?? null,
    node: parameters.get("node") ?? (parameters.has("n") || target ? null : (origin.page ?? null)),
    line: Number(parameters.get("line")) || null,
    edge: target ? { source, type, target } : null,
  };
}

export function writeView(view) {
  const pairs = [
    ...Object.entries(view.origin),
    ...["node", "line", "at"].filter((name) => view[name]).map((name) => [name, view[name]]),
    ...(view.edge ? [view.edge.source, view.edge.type, view.edge.target] : []).map((part) => ["edge", part]),
    ...(view.mentions === null ? [] : [["mentions", view.mentions ? "on" : "off"]]),
    ...FLAGS.filter((name) => view[name]).map((name) => [name, "on"]),
    ...SETS.flatMap((name) => [...view[name]].map((member) => [name, member])),
    ...[...view.places.keys()].map((slug) => ["n", slug]),
  ];
  const places = [...view.places.values()].map((place) =>
    place ? `${Math.round(place.x)}_${Math.round(place.y)}` : "",
  );
  return new URLSearchParams(places.length ? [...pairs, ["xy", places.join("*")]] : pairs);
}

function readPlace(text) {
  const [x, y] = text.split("_").map(Number);
  return Number.isFinite(x + y) ? { x, y } : null;
}
