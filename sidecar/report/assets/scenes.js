// What to draw for the project, a community or a file. A scene is bounded, so any project stays smooth.

const MAX_ITEMS = 60;
const MAX_TOUCHED_IN_OVERVIEW = 30;
const MAX_OUTSIDERS = 10;
const STRONGEST_EDGES = { project: 2, community: 3, file: 6 }; // For each item: all of them would be a hairball.
const MAX_RESULTS = 30;

const filters = { kinds: new Set(symbolKinds.filter((kind) => kind !== "field")), tests: false, session: true };

const stateOf = (item) => (filters.session ? item.state : undefined);
const byWorth = (a, b) => (stateOf(b) === "edited") - (stateOf(a) === "edited") || b.rank - a.rank;
const strongest = (weights) => [...weights].sort((a, b) => b[1] - a[1] || b[0].rank - a[0].rank);

function passes(item) {
  if (item.level === "symbol") return filters.kinds.has(item.kind);
  if (item.level === "community") return item.children.some(passes);
  if (stateOf(item)) return true;
  if (item.isTest && !filters.tests) return false;
  return item.children.length ? item.children.some(passes) : filters.kinds.size > 0;
}

function sceneOf(parent, selected) {
  const candidates = parent.children.filter((item) => item === selected || passes(item));
  const isPinned = (item) => item === selected || (item.level === "file" && Boolean(stateOf(item)));
  const items = candidates.sort((a, b) => isPinned(b) - isPinned(a) || byWorth(a, b)).slice(0, MAX_ITEMS);
  const guests = parent === project ? touchedFiles(items) : outsiders(parent, items, selected);
  const shown = new Set([...items, ...guests]);
  const edges = [];
  for (const item of shown) {
    const uses = strongest(item.uses).filter(([target]) => shown.has(target));
    if (parent === project && item.level === "file") edges.push({ from: item, to: item.parent, isTether: true });
    else edges.push(...uses.slice(0, STRONGEST_EDGES[parent.level]).map(([to, weight]) => ({ from: item, to, weight })));
  }
  if (parent.level === "file") edges.push(...memberships(items));
  return { parent, items, guests, edges: [...edges, ...lifelines(shown, edges)], total: candidates.length };
}

function touchedFiles(shownCommunities) {
  const touched = shownCommunities.flatMap((community) => community.children.filter(stateOf));
  return touched.sort(byWorth).slice(0, MAX_TOUCHED_IN_OVERVIEW);
}

// The files or symbols from elsewhere that these are most tied to, the selected one's first.
function outsiders(parent, items, selected) {
  const ties = new Map();
  for (const item of items) {
    for (const [other, weight] of [...item.uses, ...item.usedBy]) {
      const isWanted = other.parent !== parent && passes(other) && (filters.tests || !other.isTest);
      if (isWanted) ties.set(other, (ties.get(other) ?? 0) + Math.sqrt(weight) * (item === selected ? MAX_ITEMS : 1));
    }
  }
  return strongest(ties).slice(0, MAX_OUTSIDERS).map(([other]) => other);
}

function memberships(items) {
  const byKey = new Map(items.map((item) => [item.key, item]));
  const tethers = items.map((item) => ({ from: item, to: byKey.get(item.key.replace(/\.?[^.]*$/, "")), isTether: true }));
  return tethers.filter((tether) => tether.to);
}

// An item whose edges were all too weak to be drawn gets its strongest one after all.
function lifelines(shown, edges) {
  const tied = new Set(edges.filter((edge) => !edge.isTether).flatMap((edge) => [edge.from, edge.to]));
  return [...shown]
    .filter((item) => !tied.has(item) && !edges.some((edge) => edge.from === item))
    .flatMap((to) => {
      const users = strongest(to.usedBy).filter(([from]) => shown.has(from));
      return users.slice(0, 1).map(([from, weight]) => ({ from, to, weight }));
    });
}

function search(text) {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const found = [];
  for (const item of words.length ? [...communities, ...files, ...symbols] : []) {
    item.searched ??= (item.path ?? item.label).toLowerCase();
    if (words.every((word) => item.searched.includes(word)) && (item.level === "file" || passes(item))) {
      const isExact = item.label.toLowerCase() === words[0] || item.searched.split(/[./]/).at(-1) === words[0];
      found.push({ item, order: (item.isTest ? 2 : 0) + (isExact ? 0 : 1) });
    }
  }
  found.sort((a, b) => a.order - b.order || b.item.rank - a.item.rank);
  return found.slice(0, MAX_RESULTS).map(({ item }) => item);
}
