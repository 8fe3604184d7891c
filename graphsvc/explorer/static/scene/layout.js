// Force layout, for pages that have no place yet.

const EDGE_LENGTH = 150;
const CAREFUL_UP_TO = 150; // pages; beyond that fcose's refinement takes seconds
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

export function layOut(cy, loose) {
  const fixed = cy.nodes().difference(loose);
  const isSmall = cy.nodes().length <= CAREFUL_UP_TO;
  // Starting from a spiral and not at random gives the same picture each time, and is all that a large scene gets.
  const byDegree = loose.sort((a, b) => b.degree() - a.degree());
  const { x1, y1, w, h } = fixed.boundingBox();
  byDegree.positions((_, index) => {
    const radius = 62 * Math.sqrt(index + 0.3);
    return { x: x1 + w / 2 + 1.45 * radius * Math.cos(index * GOLDEN_ANGLE), y: y1 + h / 2 + radius * Math.sin(index * GOLDEN_ANGLE) };
  });
  if (!isSmall || cy.edges().empty()) return;
  cy.layout({
    name: "fcose",
    quality: "proof",
    randomize: false,
    animate: false,
    fit: false,
    tile: false,
    packComponents: false,
    idealEdgeLength: EDGE_LENGTH,
    edgeElasticity: 0.2,
    nodeRepulsion: 30000,
    initialEnergyOnIncremental: 1,
    numIter: 1000,
    fixedNodeConstraint: fixed.length ? fixed.map((node) => ({ nodeId: node.id(), position: { ...node.position() } })) : undefined,
  }).run();
  if (fixed.empty()) widen(cy);
}

/** Turns the drawing so that its long axis lies across the screen, and stretches it towards the screen's shape. */
function widen(cy) {
  const places = cy.nodes().map((node) => node.position());
  const mean = (value) => places.reduce((sum, place) => sum + value(place), 0) / places.length;
  const [cx, cyMean] = [mean(({ x }) => x), mean(({ y }) => y)];
  const angle = Math.atan2(2 * mean(({ x, y }) => (x - cx) * (y - cyMean)), mean(({ x, y }) => (x - cx) ** 2 - (y - cyMean) ** 2)) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  cy.nodes().positions((node) => {
    const [x, y] = [node.position("x") - cx, node.position("y") - cyMean];
    return { x: x * cos + y * sin, y: y * cos - x * sin };
  });
  const { w, h } = cy.nodes().boundingBox({ includeLabels: false });
  const stretch = Math.max(1, Math.min(1.6, cy.width() / cy.height() / (w / h) || 1));
  cy.nodes().positions((node) => ({ x: node.position("x") * stretch, y: node.position("y") }));
}
