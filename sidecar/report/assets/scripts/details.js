// Describes the selected item, or else the open one, with all that uses it and all that it uses.
import { breakable, byId, counted, element, note } from "./dom.js";
import { isDrawable } from "./filters.js";
import { markOf, stateOf } from "./marks.js";
import { CONTENTS, data, ownerKey, project } from "./model.js";
import { addressOf, place } from "./place.js";
import { paged, row } from "./rows.js";
import { byWorth } from "./scenes.js";
import { nameUsesOf, strongest, tiesOf, usesBy, usesOf } from "./uses.js";

const FIRST_ROWS = 12;
const MORE_ROWS = 500;

export function showDetails() {
  const item = place.selected ?? place.view;
  const lists = item.level === "symbol" ? symbolLists(item) : groupLists(item);
  byId("details").replaceChildren(...[...heading(item), ...lists].filter(Boolean));
  byId("details").scrollTop = 0;
}

const unbrokenArrow = (part) => (part === "->" ? element("span", {}, part) : part);

function heading(item) {
  const isSymbol = item.level === "symbol";
  const facts = [item.kind, item.lines && counted(item.lines, "line"), `PageRank ${item.rank.toFixed(1)}`];
  const remark = !isSymbol && markOf(item)?.remark;
  const isAway = item !== place.view && !(isSymbol && item.parent === place.view);
  return [
    place.missing && element("p", { className: "notice" }, `This report has no ${place.missing}. It may have been renamed or deleted.`),
    element("h3", { tabIndex: -1 }, ...breakable(item.label)),
    item.path && note(isSymbol && item.key ? `${item.path}:${item.line}` : item.path),
    item !== project && note(facts.filter(Boolean).join(" · ")),
    place.lines && note(`You came here for ${place.lines.includes("-") ? "lines" : "line"} ${place.lines}.`),
    stateOf(item) && element("p", { className: `mark ${stateOf(item)}` }, [stateOf(item), remark].filter(Boolean).join(": ")),
    item.signature && element("code", {}, ...item.signature.split(/(->)/).map(unbrokenArrow)),
    ...(item.kind === "route" ? routeNotes(item) : []),
    isAway && element("a", { className: "action", href: addressOf(item) }, isSymbol ? "Open its file ›" : `Open its ${CONTENTS[item.level][1]} ›`),
  ];
}

function routeNotes(route) {
  const unknown = `The report had no time to work out its whole path. ${askingFor(route)} does.`;
  return (data.routes[route.position]?.[1] ?? [unknown]).map(note);
}

function list(title, entries, toRow, size = FIRST_ROWS) {
  if (!entries.length) return [];
  return [element("h4", {}, `${title} (${entries.length.toLocaleString("en")})`), ...paged(entries, toRow, size, MORE_ROWS)];
}

const userRow = (use) => row(use.user, { line: use.line, remarks: [use.isPossible && "possible"] });
const usedRow = (use) => row(use.used, { remarks: [use.isPossible && "possible", `at line ${use.line}`] });
const ofKind = (uses, ...kinds) => uses.filter((use) => kinds.includes(use.kind));

function symbolLists(symbol) {
  const [incoming, outgoing] = [usesOf(symbol), firstOfEach(usesBy(symbol))];
  const others = place.pinned.filter((each) => each !== symbol);
  const named = symbol.key ? symbol.parent.children.filter((each) => each.key) : [];
  return [
    ...list("Also in this step", others, (each) => row(each), 4),
    ...callerLists(symbol, incoming),
    ...list("Extended by", ofKind(incoming, "inherits"), userRow),
    ...list("Overridden by", ofKind(incoming, "overrides"), userRow),
    ...list("Extends", ofKind(outgoing, "inherits"), (use) => row(use.used)),
    ...list("Overrides", ofKind(outgoing, "overrides"), (use) => row(use.used)),
    ...list("Calls", ofKind(outgoing, "calls"), usedRow),
    ...list("Refers to", ofKind(outgoing, "references"), usedRow),
    ...list("Defined in", named.filter((each) => each.key === ownerKey(symbol)), (each) => row(each)),
    ...list("Defines", named.filter((each) => ownerKey(each) === symbol.key), (each) => row(each)),
  ];
}

// These are the lists of `understand`, with its admissions.
function callerLists(symbol, incoming) {
  const isCalled = data.called_kinds.includes(symbol.kind);
  const uses = isCalled ? ofKind(incoming, "calls") : ofKind(incoming, "calls", "references", "imports");
  const leftOut = data.users_left_out[symbol.position];
  const title = isCalled ? "Callers" : symbol.key ? "Users" : "Imported by";
  const none = symbol.kind === "route" ? "This is an entry point: requests reach it." : "The graph has none.";
  const { hiddenCaller } = nameUsesOf(symbol) ?? {};
  return [
    ...(uses.length ? list(title, uses, userRow) : [element("h4", {}, title), !leftOut && note(none)]),
    leftOut && note(`The report had no room for ${counted(leftOut, "more use")}. ${askingFor(symbol)} lists them.`),
    hiddenCaller && note(`${uses.length ? "Also," : "But"} ${hiddenCaller}.`),
    ...list("Other uses", isCalled ? ofKind(incoming, "references") : [], userRow),
    ...possibleUses(symbol),
  ];
}

const askingFor = (symbol) => `“sidecar understand ${symbol.path}${symbol.key && `::${symbol.name}`}”`;

function possibleUses(symbol) {
  const found = nameUsesOf(symbol);
  if (!found) {
    const unresolved = data.unresolved_calls[symbol.position];
    return [
      unresolved && note(`Its name is also spelled in ${counted(unresolved, "call")} that the graph could not resolve.`),
      note(`The report had no time to search for other uses of its name. ${askingFor(symbol)} does.`),
    ];
  }
  const { places, total, unsearched } = found;
  const toRow = ({ user, line, form }) => row(user, { line, remarks: [form === "string" ? "in a string" : "possible"] });
  return [
    ...list("Possible uses by name", places, toRow),
    total > places.length && note(`Its name is also spelled in ${counted(total - places.length, "less likely place")}.`),
    unsearched && note(`Not searched for its name: ${counted(unsearched, "file")}.`),
  ];
}

function firstOfEach(uses) {
  const seen = new Set();
  return uses.filter(({ kind, used }) => !seen.has(`${kind} ${used.id}`) && seen.add(`${kind} ${used.id}`));
}

function groupLists(item) {
  const contents = item.children.filter(isDrawable).sort(byWorth);
  const tied = (weights) => strongest(weights).map(([other]) => other).sort((a, b) => (a.isTest ?? 0) - (b.isTest ?? 0));
  const toRow = (each) => row(each);
  return [
    ...list(CONTENTS[item.level][1], contents, toRow, item === project ? 40 : FIRST_ROWS),
    ...(item.topLevel ? callerLists(item.topLevel, usesOf(item.topLevel)) : []),
    ...list("Used by", tied(tiesOf(item).usedBy), toRow),
    ...list("Uses", tied(tiesOf(item).uses), toRow),
  ];
}
