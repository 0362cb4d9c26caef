// What the chosen session did with a file or a symbol: `edited`, `reverted`, `read` or `related`.
import { data } from "./model.js";
import { place } from "./place.js";

const marksBySession = new Map(
  data.marks.map(([name, marks]) => [
    name,
    new Map(marks.map(([path, [state, remark, keys, ranges]]) => [path, { state, remark, keys, ranges }])),
  ]),
);

export const STATES = ["edited", "reverted", "read", "related"];

export const markOf = (item) => (place.hidden.has("session") ? undefined : marksBySession.get(place.session)?.get(item.path));

export function stateOf(item) {
  const mark = markOf(item);
  if (!mark || item.level === "file" || mark.keys.includes(item.key)) return mark?.state;
  return item.key && mark.ranges.some(([first, last]) => first <= item.endLine && item.line <= last) ? "read" : undefined;
}
