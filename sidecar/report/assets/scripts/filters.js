// The buttons that keep kinds of symbol, tests and the session's marks off the graph.
import { byId, element } from "./dom.js";
import { stateOf } from "./marks.js";
import { symbols } from "./model.js";
import { go } from "./navigation.js";
import { addressChanging, place, sessionNames } from "./place.js";
import { tiesOf } from "./uses.js";

const symbolKinds = [...new Set(symbols.filter((symbol) => symbol.key).map((symbol) => symbol.kind))].sort();

// Whether an item would be drawn with every filter on. Top-level code is drawn only if it uses something.
export function isDrawable(item) {
  if (item.level === "symbol") return Boolean(item.key) || tiesOf(item).uses.size > 0;
  if (item.level === "community") return item.children.some(isDrawable);
  return Boolean(stateOf(item)) || (!item.unparsed && item.lines > 0);
}

export function isFilteredOut(item) {
  if (item.level === "community") return item.children.filter(isDrawable).every(isFilteredOut);
  if (item.level === "symbol") return place.hidden.has(item.kind);
  if (stateOf(item)) return false;
  const named = item.children.filter((symbol) => symbol.key);
  return Boolean(item.isTest && place.hidden.has("tests")) || (named.length > 0 && named.every(isFilteredOut));
}

export function clearFilters() {
  go(addressChanging("hide", place.hidden.has("session") ? "session" : ""));
}

export function showFilters() {
  for (const button of byId("filters").children) button.ariaPressed = !place.hidden.has(button.value);
}

function toggle({ currentTarget: button }) {
  const hidden = new Set(place.hidden);
  if (!hidden.delete(button.value)) hidden.add(button.value);
  go(addressChanging("hide", [...hidden].sort().join(",")), { from: button });
}

for (const value of [...symbolKinds, "tests", ...(sessionNames.length ? ["session"] : [])]) {
  byId("filters").append(element("button", { type: "button", value, onclick: toggle }, value));
}
