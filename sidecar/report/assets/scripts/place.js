// The reader's place, and its address after the `#`. The page is drawn from this alone, so Back, reload and links work.
//
//   session   the start of a session's id        view     the open community or file
//   symbol    a key in the open file, or several  lines    a line or a range in the open file
//   select    an item from outside the open file  hide     the filters that are off
import { communities, data, fileByPath, ownerKey, project, symbolIn } from "./model.js";

const HIDDEN_AT_FIRST = "field,tests";

export const sessionNames = data.marks.map(([name]) => name);

export const place = {
  session: sessionNames[0],
  view: project,
  selected: null,
  pinned: [], // The symbols that a step is about. They are drawn whatever the filters and limits.
  lines: "",
  hidden: new Set(),
  missing: "", // What the address names and the report lacks.
  missingSession: "",
};

function nameOf(item) {
  if (item.level === "community") return `community:${item.label}`;
  return item.level === "symbol" ? `${item.path}::${item.key}` : item.path;
}

function itemNamed(name) {
  const [path, ...key] = name.split("::");
  const symbol = key.length ? symbolIn(fileByPath.get(path), key.join("::")) : undefined;
  return fileByPath.get(name) ?? symbol ?? communities.find((each) => nameOf(each) === name);
}

const currentFields = () => new URLSearchParams(location.hash.slice(1));

const spelled = (fields) => `#${String(fields).replace(/%2F|%3A|%2C/g, decodeURIComponent)}`;

// Gives an address the present session and filters, unless it names its own.
export function completed(address) {
  const fields = new URLSearchParams(address.slice(1));
  if (!fields.has("session") && place.session) fields.set("session", place.session);
  if (!fields.has("hide") && currentFields().has("hide")) fields.set("hide", currentFields().get("hide"));
  return spelled(fields);
}

const addressWith = (fields) => completed(spelled(new URLSearchParams(fields)));

// Opens a community or a file, or shows a symbol in its file.
export function addressOf(item, line) {
  if (item === project) return addressWith({});
  const fields = item.level === "symbol" ? { view: item.path, symbol: item.key } : { view: nameOf(item) };
  return addressWith({ ...fields, ...(line && { lines: line }) });
}

// Selects an item and stays in the present view.
export function addressSelecting(item) {
  if (item.level === "symbol" && item.parent === place.view) return addressOf(item);
  return addressWith({ ...(place.view !== project && { view: nameOf(place.view) }), select: nameOf(item) });
}

// Changes one field and keeps all the others.
export function addressChanging(name, value) {
  const fields = currentFields();
  fields.set(name, value);
  return completed(spelled(fields));
}

// The symbols on some lines. First comes the one that the lines are most about: that which has the most of them to itself.
function symbolsOn(file, lines) {
  const [first, last = first] = lines.split("-").map(Number);
  const found = file.children.filter((symbol) => symbol.key && symbol.line <= last && first <= symbol.endLine);
  const overlap = (symbol) => Math.min(last, symbol.endLine) - Math.max(first, symbol.line) + 1;
  const members = (owner) => found.filter((symbol) => ownerKey(symbol) === owner.key);
  const own = new Map(found.map((each) => [each, overlap(each) - members(each).reduce((sum, it) => sum + overlap(it), 0)]));
  return found.sort((a, b) => own.get(b) - own.get(a));
}

export function readPlace() {
  const fields = currentFields();
  const [session, viewName, selectedName] = ["session", "view", "select"].map((name) => fields.get(name) ?? "");
  const named = viewName ? itemNamed(viewName) : project;
  const view = named && named.level !== "symbol" ? named : project;
  const isFile = view.level === "file";
  const keys = isFile ? fields.getAll("symbol") : [];
  const lines = (isFile && fields.get("lines")?.match(/^\d+(-\d+)?$/)?.[0]) || "";
  const pinned = keys.length || !lines ? keys.map((key) => symbolIn(view, key)).filter(Boolean) : symbolsOn(view, lines);
  const selected = (selectedName ? itemNamed(selectedName) : pinned[0]) ?? null;
  Object.assign(place, {
    session: sessionNames.includes(session) ? session : sessionNames[0],
    view,
    selected,
    pinned,
    lines,
    hidden: new Set((fields.get("hide") ?? HIDDEN_AT_FIRST).split(",").filter(Boolean)),
    missing: !named ? viewName : selected ? "" : selectedName || keys.join(", "),
    missingSession: sessionNames.includes(session) ? "" : session,
  });
}
