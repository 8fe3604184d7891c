// Force layout, for pages that have no place yet.

const EDGE_LENGTH = 150;
const CAREFUL_UP_TO = 150; // pages; beyond that fcose's refinement takes seconds
const LONE = { x: 180, y: 100, fewestRows: 4 };
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

export function layOut(cy, loose) {
  const fixed = cy.nodes().difference(loose);
  const isSmall = cy.nodes().length <= CAREFUL_UP_TO;
  // Starting from a spiral and not at random gives the same picture each time, and is all that a large scene gets.
  const byDegree = loose.sort((a, b) => b.degree() - a.degree());
  const { x1, y1, w, h } = fixed.boundingBox();
  byDegree.positions((_, index) => {
    const radius = 62 * Math.sqrt(index + 0.3);
    return {
      x: x1 + w / 2 + 1.45 * radius * Math.cos(index * GOLDEN_ANGLE),
      y: y1 + h / 2 + radius * Math.sin(index * GOLDEN_ANGLE),
    };
  });
  if (!isSmall || cy.edges().empty()) return;
  // Repulsion would throw pages with no edges far out, and leave the rest small.
  const lone = fixed.empty() ? loose.filter((node) => !node.degree()) : cy.collection();
  const linked = cy.elements().difference(lone);
  linked
    .layout({
      name: "fcose",
      quality: "proof",
      randomize: false,
      animate: false,
      fit: false,
      tile: false,
      packComponents: false,
      idealEdgeLength: EDGE_LENGTH,
      edgeElasticity: 0.2,
      gravityRange: 1.5,
      nodeRepulsion: 30000,
      initialEnergyOnIncremental: 1,
      numIter: 1000,
      fixedNodeConstraint: fixed.length
        ? fixed.map((node) => ({ nodeId: node.id(), position: { ...node.position() } }))
        : undefined,
    })
    .run();
  if (fixed.nonempty()) return;
  widen(linked.nodes(), cy.width() / cy.height());
  lineUp(lone, linked.nodes().boundingBox({ includeLabels: false }));
}

function lineUp(nodes, beside) {
  const rows = Math.max(LONE.fewestRows, Math.floor(beside.h / LONE.y) + 1);
  const top = beside.y1 + (beside.h - (Math.min(rows, nodes.length) - 1) * LONE.y) / 2;
  nodes.positions((_, index) => ({
    x: beside.x2 + LONE.x * (1 + Math.floor(index / rows)),
    y: top + LONE.y * (index % rows),
  }));
}

/** Turns the drawing so that its long axis lies across the screen, and stretches it towards the screen's shape. */
function widen(nodes, shape) {
  const places = nodes.map((node) => node.position());
  const mean = (value) => places.reduce((sum, place) => sum + value(place), 0) / places.length;
  const [middleX, middleY] = [mean(({ x }) => x), mean(({ y }) => y)];
  const angle =
    Math.atan2(
      2 * mean(({ x, y }) => (x - middleX) * (y - middleY)),
      mean(({ x, y }) => (x - middleX) ** 2 - (y - middleY) ** 2),
    ) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  nodes.positions((node) => {
    const [x, y] = [node.position("x") - middleX, node.position("y") - middleY];
    return { x: x * cos + y * sin, y: y * cos - x * sin };
  });
  const { w, h } = nodes.boundingBox({ includeLabels: false });
  const stretch = Math.max(1, Math.min(1.6, shape / (w / h) || 1));
  nodes.positions((node) => ({ x: node.position("x") * stretch, y: node.position("y") }));
}
