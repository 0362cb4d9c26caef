// Lists of links to items, which show a page at first and all on request.
import { breakable, counted, element, tag } from "./dom.js";
import { stateOf } from "./marks.js";
import { addressOf } from "./place.js";

// With a `line`, the row is about that line of the item's file, such as a call.
export function row(item, { line, remarks = [] } = {}) {
  const isGroup = item.level === "community";
  const where = isGroup ? counted(item.children.length, "file") : [item.path, line ?? item.line].filter(Boolean).join(":");
  const state = stateOf(item);
  const link = element(
    "a",
    { className: "row", href: addressOf(item, line) },
    element("span", {}, ...breakable(item.label)),
    ...remarks.filter(Boolean).map((remark) => tag(remark)),
    state && state !== "read" && tag(state, state),
    element("span", { className: "muted" }, [!line && item.level === "symbol" && item.kind, where].filter(Boolean).join(" · ")),
  );
  link.dataset.name = `${item.id}:${line}`;
  return link;
}

// Returns the rows of the first `size` entries, and a button for up to `step` more, which hands the focus on to them.
export function paged(entries, toRow, size, step = Infinity, shown = 0) {
  const rows = entries.slice(shown, shown + size).map(toRow);
  const rest = entries.length - shown - rows.length;
  if (!rest) return rows;
  const words = rest > step ? `Show ${step} more of the other ${rest.toLocaleString("en")}` : `Show the other ${rest.toLocaleString("en")}`;
  const more = element("button", { type: "button", className: "action" }, words);
  more.addEventListener("click", () => {
    const next = paged(entries, toRow, step, step, shown + rows.length);
    more.after(...next);
    next[0].focus();
    more.remove();
  });
  return [...rows, more];
}
