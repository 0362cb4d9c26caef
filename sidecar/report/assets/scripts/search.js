// Finds communities, files and symbols by name, by path or by qualified name, whatever the filters hide.
import { communities, files, symbols } from "./model.js";

const SEPARATORS = /[\s./:\\]+/;

// An item's own name, and its full names. Each is in lower case, with a dot for every separator.
function spellingsOf(item) {
  const dotted = (...parts) => `.${parts.filter(Boolean).join(".").toLowerCase().split(SEPARATORS).join(".")}`;
  const { path, module } = item.level === "symbol" ? item.parent : item;
  const inside = item.level === "file" ? "" : item.label;
  const full = [dotted(module, inside), dotted(path, inside), dotted(path?.replace(/\.\w+$/, ""), inside)];
  return { own: item.level === "file" ? full[1] : dotted(item.label), full, all: full.join(" ") };
}

// Lower is better: the whole query ends a full name, or its last word is the name or begins it. Tests come after each.
function orderOf(item, { own, full }, words) {
  const name = own.slice(own.lastIndexOf(".") + 1);
  const ending = `.${words.join(".")}`;
  const fit = full.some((each) => each.endsWith(ending)) ? 0 : name === words.at(-1) ? 1 : name.startsWith(words.at(-1)) ? 2 : 3;
  return 2 * fit + (item.isTest ? 3 : 0);
}

let searched;

// Returns all matches, the best first. Every word must be in a full name, and one of them in the item's own.
export function search(text) {
  const words = text.toLowerCase().split(SEPARATORS).filter(Boolean);
  if (!words.length) return [];
  searched ??= [...communities.slice(0, -1), ...files, ...symbols.filter((symbol) => symbol.key)].map((item) => [item, spellingsOf(item)]);
  return searched
    .filter(([, { own, all }]) => words.some((word) => own.includes(word)) && words.every((word) => all.includes(word)))
    .map(([item, spellings]) => ({ item, order: orderOf(item, spellings, words) }))
    .sort((a, b) => a.order - b.order || b.item.rank - a.item.rank)
    .map(({ item }) => item);
}
