// Who uses what. A use has the `user`, the `used` symbol, the `line` in the user's file, its `kind` and `isPossible`.
import { data, fileByPath, files, symbols } from "./model.js";

function useAt(position, offset) {
  const numbers = data.users[position];
  const code = numbers[offset + 2];
  const kind = data.use_kinds[code >> 1];
  return { user: symbols[numbers[offset]], used: symbols[position], line: numbers[offset + 1], kind, isPossible: code % 2 === 1 };
}

export function usesOf(symbol) {
  return Array.from({ length: data.users[symbol.position].length / 3 }, (_, n) => useAt(symbol.position, 3 * n));
}

// The file holds each use once, under the used symbol. The other direction is indexed when it is first needed.
let byUser;

export function usesBy(symbol) {
  if (!byUser) {
    byUser = [];
    data.users.forEach((numbers, position) => {
      for (let offset = 0; offset < numbers.length; offset += 3) (byUser[numbers[offset]] ??= []).push(position, offset);
    });
  }
  const found = byUser[symbol.position] ?? [];
  const uses = Array.from({ length: found.length / 2 }, (_, n) => useAt(found[2 * n], found[2 * n + 1]));
  return uses.sort((a, b) => a.isPossible - b.isPossible || a.line - b.line);
}

// What may use a symbol beyond the graph's edges. It is undefined if that was not searched for.
export function nameUsesOf(symbol) {
  if (!(symbol.position in data.name_uses)) return undefined;
  const [hiddenCaller, total, unsearched, rows] = data.name_uses[symbol.position];
  const places = rows.map(([path, line, user, form]) => ({ user: symbols[user] ?? fileByPath.get(path), line, form }));
  return { hiddenCaller, total, unsearched, places };
}

const knownTies = new Map();

// The items of its own level that an item surely uses and is used by, each with a weight.
export function tiesOf(item) {
  if (!knownTies.has(item)) {
    const ties = { uses: new Map(), usedBy: new Map() };
    knownTies.set(item, ties);
    if (item.level === "symbol") {
      const isTie = (use) => !use.isPossible && use.kind !== "imports" && use.user !== use.used;
      for (const use of usesBy(item).filter(isTie)) ties.uses.set(use.used, 1);
      for (const use of usesOf(item).filter(isTie)) ties.usedBy.set(use.user, 1);
    }
  }
  return knownTies.get(item);
}

export const strongest = (weights) => [...weights].sort((a, b) => b[1] - a[1] || b[0].rank - a[0].rank);

function connect(source, target, weight) {
  if (source === target) return;
  const total = (tiesOf(source).uses.get(target) ?? 0) + weight;
  tiesOf(source).uses.set(target, total);
  tiesOf(target).usedBy.set(source, total);
}

for (const [source, target, weight] of data.links) {
  connect(files[source], files[target], weight);
  if (!files[source].isTest) connect(files[source].parent, files[target].parent, weight);
}
