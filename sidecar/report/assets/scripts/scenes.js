// Chooses what to draw for the present place. A scene is bounded by the room, so its labels stay readable.
import { isDrawable, isFilteredOut } from "./filters.js";
import { STATES, stateOf } from "./marks.js";
import { files, ownerKey, project } from "./model.js";
import { place } from "./place.js";
import { strongest, tiesOf } from "./uses.js";

const MAX_ITEMS = 60;
const MAX_GUESTS = { project: 30, community: 10, file: 10 };
const GUEST_SHARE = { project: 0.5, community: 0.2, file: 0.25 };
const NEAR_SHARE = 0.4; // Of the room, for what uses the selected item or is used by it.
const ROOM_FOR_A_NODE = { project: 9000, community: 7000, file: 7000 }; // Square pixels.
const STRONGEST_EDGES = { project: 2, community: 3, file: 6 }; // For each item: all of them would be a hairball.

const stateOrder = (item) => (stateOf(item) ? STATES.indexOf(stateOf(item)) : STATES.length);

export const byWorth = (a, b) => stateOrder(a) - stateOrder(b) || b.rank - a.rank;

const isTiedToSelected = (item) => tiesOf(item).uses.has(place.selected) || tiesOf(item).usedBy.has(place.selected);

// `nodes` has the worthiest first. Guests are the nodes that are not in the open item.
export function sceneOf(area) {
  const { view } = place;
  const room = Math.floor(area / ROOM_FOR_A_NODE[view.level]);
  const wanted = [...new Set([place.selected, ...place.pinned])].filter(Boolean);
  const drawable = view.children.filter((item) => wanted.includes(item) || isDrawable(item));
  const passing = drawable.filter((item) => wanted.includes(item) || !isFilteredOut(item)).sort(byWorth);
  const near = passing.filter(isTiedToSelected).slice(0, room * NEAR_SHARE);
  const items = [...new Set([...wanted, ...near, ...passing])].slice(0, Math.min(MAX_ITEMS, room));
  const allGuests = view === project ? files.filter(stateOf).sort(byWorth) : outsiders(items);
  const guestRoom = Math.min(MAX_GUESTS[view.level], Math.max(room - items.length, Math.floor(room * GUEST_SHARE[view.level])));
  const guests = allGuests.slice(0, guestRoom);
  const nodes = [...new Set([...items.slice(0, Math.max(1, room - guests.length)), ...guests])];
  const filteredOut = drawable.length - passing.length;
  return { view, nodes, edges: edgesAmong(nodes), total: passing.length, filteredOut, allGuests };
}

// The files or symbols from elsewhere that these are tied to, the selected one's first.
function outsiders(items) {
  const weights = new Map();
  for (const item of items) {
    for (const [other, weight] of [...tiesOf(item).uses, ...tiesOf(item).usedBy]) {
      if (other.parent === place.view || (other.isTest && place.hidden.has("tests") && !stateOf(other))) continue;
      weights.set(other, (weights.get(other) ?? 0) + Math.sqrt(weight) * (item === place.selected ? MAX_ITEMS : 1));
    }
  }
  return strongest(weights).map(([other]) => other).filter((other) => !isFilteredOut(other));
}

function edgesAmong(nodes) {
  const shown = new Set(nodes);
  const among = (weights) => strongest([...weights].filter(([other]) => shown.has(other)));
  const isWorthDrawing = ({ from, to }, n) => n < STRONGEST_EDGES[place.view.level] || [from, to].includes(place.selected);
  const edges = nodes
    .filter((item) => place.view !== project || item.level !== "file")
    .flatMap((from) => among(tiesOf(from).uses).map(([to, weight]) => ({ from, to, weight })).filter(isWorthDrawing));
  // An item whose edges were all too weak to be drawn gets its strongest one after all.
  const tied = new Set(edges.flatMap((edge) => [edge.from, edge.to]));
  const lifelines = nodes
    .filter((item) => !tied.has(item) && (place.view !== project || item.level !== "file"))
    .flatMap((to) => among(tiesOf(to).usedBy).slice(0, 1).map(([from, weight]) => ({ from, to, weight })));
  return [...edges, ...lifelines, ...tethers(nodes).filter((tether) => shown.has(tether.to))];
}

// A touched file hangs from its community, and a member from its class.
function tethers(nodes) {
  if (place.view === project) return nodes.map((from) => ({ from, to: from.parent, isTether: true }));
  const own = nodes.filter((item) => item.key && item.parent === place.view);
  const byKey = new Map(own.map((item) => [item.key, item]));
  return own.map((from) => ({ from, to: byKey.get(ownerKey(from)), isTether: true }));
}
