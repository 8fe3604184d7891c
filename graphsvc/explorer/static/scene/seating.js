// Seats a dozen or so nodes, one in the middle and the rest round it, so that their edges cross little.

const TRIES = 8;
const CLEARANCE = 60;
const COST = { crossing: 300, grazing: 900 }; // as lengths of edge

/** `links` are pairs of indexes below `count`. Returns a place for each index. */
export function seat(count, links, radius) {
  const seats = seatsFor(count, radius);
  let best = null;
  for (let attempt = 0; attempt < TRIES; attempt++) {
    const shuffled = seats.map((place, index) => [
      place,
      (Math.sin((attempt + 1) * (index + 1) * 12.9898) * 43758.5) % 1,
    ]);
    const found = improve(
      shuffled.sort((a, b) => a[1] - b[1]).map(([place]) => place),
      links,
    );
    if (!best || found.cost < best.cost) best = found;
  }
  return best.places;
}

function seatsFor(count, radius) {
  const round = count > 3 || count === 1 ? count - 1 : count;
  const ring = Array.from({ length: round }, (_, index) => {
    const angle = Math.PI + (2 * Math.PI * index) / round;
    return { x: radius.x * Math.cos(angle), y: radius.y * Math.sin(angle) };
  });
  return round < count ? [{ x: 0, y: 0 }, ...ring] : ring;
}

/** Swaps pairs for as long as that helps. */
function improve(places, links) {
  let cost = costOf(places, links);
  for (let before = Infinity; cost < before;) {
    before = cost;
    for (let a = 0; a < places.length; a++) {
      for (let b = 0; b < a; b++) {
        const swapped = places.with(a, places[b]).with(b, places[a]);
        const offered = costOf(swapped, links);
        if (offered < cost) [places, cost] = [swapped, offered];
      }
    }
  }
  return { places, cost };
}

function costOf(places, links) {
  const side = (a, b, c) => (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  const lines = links.map(([from, to]) => [places[from], places[to]]);
  let cost = 0;
  lines.forEach(([a, b], index) => {
    const length = Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
    cost += length;
    for (const [c, d] of lines.slice(index + 1)) {
      if (side(a, b, c) * side(a, b, d) < -1 && side(c, d, a) * side(c, d, b) < -1) cost += COST.crossing;
    }
    for (const c of places) {
      const along = ((c.x - a.x) * (b.x - a.x) + (c.y - a.y) * (b.y - a.y)) / length ** 2;
      if (along > 0.05 && along < 0.95 && Math.abs(side(a, b, c)) / length < CLEARANCE) cost += COST.grazing;
    }
  });
  return cost;
}
