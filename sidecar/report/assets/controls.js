// The page's controls. Names and prompts enter the document through `textContent` only.

const MAX_NEIGHBOURS = 6;
const CONTENTS = { project: "communities", community: "files", file: "symbols" };

const byId = (id) => document.getElementById(id);
let opened = project;

function element(tag, className, text, onClick) {
  const made = Object.assign(document.createElement(tag), { className, textContent: text });
  if (onClick) made.addEventListener("click", onClick);
  return made;
}

function enter(parent, selected = null) {
  opened = parent;
  const scene = sceneOf(parent, selected);
  const trail = [parent.parent?.parent, parent.parent, parent].filter(Boolean);
  byId("crumbs").replaceChildren(...trail.map((item) => element("button", "", item.path ?? item.label, () => enter(item))));
  const cut = scene.items.length < scene.total ? ` The top ${scene.items.length} of ${scene.total}: search finds the rest.` : "";
  const advice = parent.level === "file" ? "Hollow dots are in other files." : "Double-click to open.";
  byId("caption").textContent = `Showing ${CONTENTS[parent.level]}, sized by PageRank. ${advice}${cut}`;
  describe(selected);
  draw(scene, selected);
}

// Opens a community or a file, and shows a symbol in its file.
function visit(item) {
  byId("results").hidden = true;
  if (item.children.length) enter(item);
  else enter(item.parent, item);
  document.querySelector("main").scrollIntoView({ block: "nearest" });
}

function row(item) {
  const button = element("button", "row", "", () => visit(item));
  button.append(element("span", "", item.label), element("span", "muted", [item.kind, item.place].filter(Boolean).join(" · ")));
  return button;
}

function describe(item) {
  const details = byId("details");
  details.hidden = !item;
  if (!item) return;
  const facts = [item.kind, item.lines && `${item.lines} lines`, `PageRank ${item.rank.toFixed(1)}`];
  const contents = `Open its ${item.children.length} ${CONTENTS[item.level]} ›`;
  const parts = [
    Object.assign(element("button", "close", "×", () => describe(null)), { ariaLabel: "Close" }),
    element("h3", "", item.label),
    item.place && element("p", "muted", item.place),
    element("p", "muted", facts.filter(Boolean).join(" · ")),
    stateOf(item) && element("p", `mark ${item.state}`, [item.state, item.note].filter(Boolean).join(": ")),
    item.signature && element("code", "", item.signature),
    item.children.length > 0 && element("button", "open", contents, () => enter(item)),
  ];
  for (const [title, weights] of [["Used by", item.usedBy], ["Uses", item.uses]]) {
    const others = strongest(weights).map(([other]) => other).sort((a, b) => (a.isTest ?? 0) - (b.isTest ?? 0));
    if (others.length) parts.push(element("h4", "", `${title} ${others.length}`), ...others.slice(0, MAX_NEIGHBOURS).map(row));
  }
  details.replaceChildren(...parts.filter(Boolean));
}

function showResults() {
  const text = byId("search").value.trim();
  const rows = search(text).map(row);
  byId("results").hidden = !text;
  byId("results").replaceChildren(...(rows.length ? rows : [element("p", "row muted", "Nothing matches.")]));
}

function addFilter(label, isOn, set, className = "") {
  const button = element("button", className, label, () => {
    isOn = !isOn;
    button.setAttribute("aria-pressed", isOn);
    set(isOn);
    enter(opened);
  });
  button.setAttribute("aria-pressed", isOn);
  byId("filters").append(button);
}

function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  if (drawn.scene) paint();
}

for (const kind of symbolKinds) {
  addFilter(kind, filters.kinds.has(kind), (isOn) => filters.kinds[isOn ? "add" : "delete"](kind));
}
addFilter("tests", filters.tests, (isOn) => (filters.tests = isOn), "apart");
if (marks.size) addFilter("session", filters.session, (isOn) => (filters.session = isOn));

// The browser's own clicks, since vis-network loses a double-click on a busy machine. The first click may put the details
// under the pointer, so it alone says what is meant.
let pointed;
container.parentElement.addEventListener("click", (event) => {
  if (event.detail !== 1) return;
  const isOnGraph = container.contains(event.target);
  pointed = isOnGraph ? drawn.items.get(network.getNodeAt({ x: event.offsetX, y: event.offsetY })) : undefined;
  if (isOnGraph) describe(pointed);
});
container.parentElement.addEventListener("dblclick", () => pointed && visit(pointed));
network.on("hoverNode", () => (container.style.cursor = "pointer"));
network.on("blurNode", () => (container.style.cursor = ""));

byId("search").addEventListener("input", showResults);
byId("search").addEventListener("focus", showResults);
byId("search").addEventListener("keydown", (event) => event.key === "Enter" && byId("results").querySelector("button")?.click());

document.addEventListener("click", (event) => {
  if (!event.target.closest(".finder")) byId("results").hidden = true;
  const { path, key, community } = event.target.closest("[data-path], [data-community]")?.dataset ?? {};
  const file = fileByPath.get(path);
  const item = file?.children.find((symbol) => symbol.key === key) ?? file ?? communities[community];
  if (item) visit(item);
});

const darkness = matchMedia("(prefers-color-scheme: dark)");
darkness.addEventListener("change", () => setTheme(darkness.matches));
byId("theme").addEventListener("click", () => setTheme(document.documentElement.dataset.theme !== "dark"));
setTheme(darkness.matches);
enter(project);
