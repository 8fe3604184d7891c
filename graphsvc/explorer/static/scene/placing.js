// Where new pages go. Pages that already have a place never move.

const ROOM = { x: 124, y: 66 }; // that a page and its label take
const STRETCH = 1.45; // screens are wider than they are tall
const FIRST_RING = 205;
const RING_GAP = 82;
const COLUMN = { gap: 290, narrowest: 190, width: 720, row: 104, height: 500, most: 11 };
const ONE_RING = 24;

/** Places `slugs` near `anchor`, on the side that is free, and in order round it. */
export function placeAround(places, anchor, slugs) {
  const centre = places.get(anchor);
  const taken = [...places.values()].filter(Boolean);
  let slots;
  if (!centre) slots = [];
  else if (taken.length === 1 && slugs.length <= ONE_RING) slots = evenRing(centre, slugs.length);
  else slots = freeSlots(centre, taken, slugs.length);
  slugs.forEach((slug, index) => places.set(slug, slots[index] ?? null));
}

/** Lays paths out from left to right, or in fans where a column would be too tall. */
export function placePaths(places, { slugs, starts, proof, answers }) {
  const { columns, parents } = byDistance(starts, proof);
  const placed = columns.flat();
  if (!proof.length || placed.length < slugs.length) {
    for (const slug of slugs) places.set(slug, null);
    return;
  }
  // Paths of several lengths may end at one page, which then has the last column to itself.
  const [end, ...otherEnds] = new Set(answers);
  if (
    !otherEnds.length &&
    placed.includes(end) &&
    !columns[0].includes(end) &&
    (columns.at(-1).length > 1 || columns.at(-1)[0] !== end)
  ) {
    columns.forEach((column, depth) => (columns[depth] = column.filter((slug) => slug !== end)));
    columns.push([end]);
  }
  const gap = Math.max(COLUMN.narrowest, Math.min(COLUMN.gap, COLUMN.width / (columns.length - 1)));
  const tallest = Math.max(...columns.map((column) => column.length));
  const height = Math.min(tallest * COLUMN.row * 1.2, Math.max(COLUMN.height, tallest * ROOM.y));
  columns.forEach((column, depth) => {
    if (depth && tallest > COLUMN.most) {
      for (const [parent, children] of Map.groupBy(column, (slug) => parents.get(slug)))
        placeAround(places, parent, children);
    } else {
      column.forEach((slug, row) =>
        places.set(slug, { x: depth * gap, y: height * ((row + 0.5) / column.length - 0.5) }),
      );
    }
  });
}

function byDistance(starts, edges) {
  const parents = new Map(starts.map((slug) => [slug, null]));
  const columns = [];
  for (let column = starts; column.length;) {
    columns.push(column);
    column = column.flatMap((slug) => {
      const others = edges.flatMap(({ source, target }) =>
        source === slug ? [target] : target === slug ? [source] : [],
      );
      return others.filter((other) => !parents.has(other) && parents.set(other, slug));
    });
  }
  return { columns, parents };
}

function evenRing(centre, count) {
  const radius = Math.max(FIRST_RING * 0.85, Math.min(250, count * 15));
  const turn = count > 2 ? -Math.PI / 2 + Math.PI / count : 0;
  return Array.from({ length: count }, (_, index) => onRing(centre, radius, turn + (2 * Math.PI * index) / count));
}

function freeSlots(centre, taken, count) {
  const mean = (axis) => taken.reduce((sum, place) => sum + place[axis], 0) / taken.length;
  const away = { x: centre.x - mean("x"), y: centre.y - mean("y") };
  const outward = Math.atan2(away.y, away.x / STRETCH);
  const pull = Math.min(1, Math.hypot(away.x, away.y) / FIRST_RING);
  const candidates = [];
  for (let ring = 0; ring < 3 + Math.sqrt(taken.length + count); ring++) {
    const radius = FIRST_RING * 0.8 + ring * RING_GAP;
    const steps = Math.round(radius / 3);
    for (let step = 0; step < steps; step++) {
      const turn = 2 * Math.PI * ((step + (ring % 2) / 2) / steps - 0.5);
      candidates.push({
        turn,
        cost: radius * (1 + pull * 0.55 * Math.abs(turn)),
        ...onRing(centre, radius, outward + turn),
      });
    }
  }
  const near = [...taken];
  const slots = [];
  for (const slot of candidates.sort((a, b) => a.cost - b.cost)) {
    if (slots.length === count) break;
    if (near.findLast((other) => Math.hypot((other.x - slot.x) / ROOM.x, (other.y - slot.y) / ROOM.y) < 1.15)) continue;
    near.push(slot);
    slots.push(slot);
  }
  return slots.sort((a, b) => a.turn - b.turn).map(({ x, y }) => ({ x, y }));
}

function onRing(centre, radius, angle) {
  return {
    x: Math.round(centre.x + STRETCH * radius * Math.cos(angle)),
    y: Math.round(centre.y + radius * Math.sin(angle)),
  };
}
