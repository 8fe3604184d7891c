// The pages in view and the edges among them, with every way to change them and to undo that.

import { at, get, post } from "../base/api.js";
import { edgeKey } from "../base/marks.js";
import { UNTYPED } from "../base/schema.js";
import { toast } from "../base/states.js";
import { spoken } from "../base/words.js";
import { readView, writeView } from "./address.js";
import { fairShare, lookUp } from "./origins.js";
import { placeAround, placePaths } from "./placing.js";

export const EXPANSION = 50;
const MOST_PAGES = 500;
const listeners = [];
let undoable = [];
let loads = 0;

export const scene = {
  view: readView(new URLSearchParams()),
  found: await lookUp({}), // what the view's origin gave
  pages: new Map(),
  edges: new Map(),
  omitted: 0, // edges that the server left out
};

/** The listener hears `entered` for a new scene, `written` after a write to the vault, and `grown` with new pages. */
export const onScene = (listener) => listeners.push(listener);
export const canUndo = () => undoable.length > 0;
export const titleOf = (slug) => scene.pages.get(slug)?.title ?? slug;
export const edgeInWords = (edge) => `${titleOf(edge.source)} ${spoken(edge.type)} ${titleOf(edge.target)}`;

export async function enter(parameters) {
  const view = readView(parameters);
  const turn = ++loads;
  const found = await lookUp(view.origin);
  if (turn !== loads) return;
  if (!view.places.size) seed(view, found);
  if (await load(view)) {
    Object.assign(scene, { view, found });
    undoable = [];
    announce({ entered: true });
  }
}

/** Takes in a write: the origin is looked up again, and pages that are new to it join the scene. */
export async function refresh() {
  const { view, found: before } = scene;
  const found = await lookUp(view.origin).catch((problem) =>
    problem.status === 404 ? before : Promise.reject(problem),
  );
  if (view !== scene.view) return;
  scene.found = found;
  const fresh = found.slugs.filter((slug) => !before.slugs.includes(slug) && !view.hidden.has(slug));
  add(view, found.starts[0], fresh);
  if (await load(view)) announce({ written: true, grown: fresh.length > 0 });
}

/** Changes something that needs no new data. */
export function adjust(changes) {
  Object.assign(scene.view, changes);
  announce();
}

export function select({ node = null, edge = null, line = null } = {}) {
  adjust({ node, edge, line });
}

/** Adds a member to one of the view's sets, or takes it out. */
export function toggle(set, member) {
  remember();
  if (!scene.view[set].delete(member)) scene.view[set].add(member);
  announce();
}

export function showMentions(mentions) {
  remember();
  adjust({ mentions });
}

/** `places` maps slugs to where they now are, or to null to have them laid out afresh. */
export function move(places, { byHand }) {
  if (byHand) remember();
  for (const [slug, place] of places) scene.view.places.set(slug, place);
  announce();
}

export function arrange() {
  const loose = [...scene.view.places.keys()].filter((slug) => !scene.view.pinned.has(slug));
  move(
    loose.map((slug) => [slug, null]),
    { byHand: true },
  );
}

export function hide(slug) {
  return change((view) => {
    for (const holder of [view.places, view.pinned, view.opened]) holder.delete(slug);
    view.hidden.add(slug);
    if (view.node === slug) view.node = null;
  });
}

export async function undo() {
  if (!canUndo()) return;
  const view = { ...readView(undoable.pop()), table: scene.view.table, at: scene.view.at, fade: scene.view.fade };
  await attempt(async () => {
    if (!(await load(view))) return;
    scene.view = view;
    announce({ grown: true });
  });
}

/** Selects a page or an edge, first bringing what is missing of it into the scene. */
export async function reveal({ node = null, edge = null, line = null }) {
  const wanted = edge ? [edge.source, edge.target] : [node];
  const { view } = scene;
  if (wanted.some((slug) => !view.places.has(slug))) {
    await change(() =>
      add(view, wanted.find((slug) => view.places.has(slug)) ?? view.node ?? scene.found.starts[0], wanted),
    );
  }
  select({ node, edge, line });
}

/** Adds the next neighbours of one relation and direction or, with no group, some of each kind. */
export function expand(slug, group) {
  return attempt(async () => {
    const { view } = scene;
    const linked = [...scene.edges.values()].filter((edge) => edge.source === slug || edge.target === slug).length;
    const limit = Math.min(MOST_PAGES, linked + EXPANSION);
    const { groups } = await get(at("neighbours", slug), {
      type: group?.type,
      direction: group?.direction,
      when: "ever",
      limit,
    });
    if (view !== scene.view) return;
    for (const each of groups)
      each.neighbours = each.neighbours.filter((neighbour) => !view.places.has(neighbour.slug));
    const hasStated = groups.some((each) => each.type !== UNTYPED);
    await change(() => {
      add(view, slug, fairShare(groups, EXPANSION));
      view.opened.add(slug);
      view["without-relation"].delete(group?.type);
      if (groups.length && !hasStated) view.mentions = true;
    });
  });
}

function seed(view, found) {
  const { page } = view.origin;
  if (!page) return placePaths(view.places, found);
  view.places.set(page, { x: 0, y: 0 });
  view.opened.add(page);
  add(view, page, found.slugs);
}

function add(view, anchor, slugs) {
  const fresh = slugs.filter((slug) => !view.places.has(slug));
  const room = Math.max(0, MOST_PAGES - view.places.size);
  if (fresh.length > room) toast(`A scene holds ${MOST_PAGES} pages. Hide some, or start a new one from a page.`);
  for (const slug of fresh) view.hidden.delete(slug);
  placeAround(view.places, anchor, fresh.slice(0, room));
}

function change(apply) {
  remember();
  apply(scene.view);
  return attempt(async () => (await load(scene.view)) && announce({ grown: true }));
}

/** False if a later load has overtaken this one. */
async function load(view) {
  const turn = ++loads;
  const slugs = [...view.places.keys()].slice(0, MOST_PAGES);
  const { pages, edges, total } = await post("/v1/subgraph", { slugs });
  if (turn !== loads) return false;
  scene.pages = new Map(pages.map((page) => [page.slug, page]));
  scene.edges = new Map(edges.map((edge) => [edgeKey(edge), edge]));
  scene.omitted = total - edges.length;
  return true;
}

function remember() {
  undoable.push(writeView(scene.view));
}

function attempt(action) {
  return action().catch((problem) => toast(problem.message, { bad: true }));
}

function announce(news = {}) {
  for (const listener of listeners) listener(news);
}
