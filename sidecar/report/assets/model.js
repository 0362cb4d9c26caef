"use strict";
// The project as items: communities, files and symbols. Each has a parent, children and weighted uses both ways.

const data = JSON.parse(document.getElementById("data").textContent);
const marks = new Map(data.marks.map(([path, [state, note, keys, ranges]]) => [path, { state, note, keys, ranges }]));

let itemCount = 0;

function newItem(level, parent, fields) {
  const item = { id: itemCount++, level, parent, children: [], uses: new Map(), usedBy: new Map(), ...fields };
  parent?.children.push(item);
  return item;
}

function connect(source, target, weight) {
  if (source === target) return;
  source.uses.set(target, (source.uses.get(target) ?? 0) + weight);
  target.usedBy.set(source, source.uses.get(target));
}

function symbolState(mark, key, line, endLine) {
  if (mark?.keys.includes(key)) return mark.state;
  return mark?.ranges.some(([first, last]) => first <= endLine && line <= last) ? "read" : undefined;
}

// A name such as `index.ts` says nothing without its folder.
function fileLabel(path) {
  const parts = path.split("/");
  const isGeneric = /^(__init__|index|mod|base|main|lib|types|utils|tests?|models|views)\.\w+$/.test(parts.at(-1));
  return parts.slice(isGeneric ? -2 : -1).join("/");
}

const project = newItem("project", null, { label: "All communities" });

const communities = [...data.communities, "other files"].map((label, position) =>
  newItem("community", project, { label, kind: "community", rank: 0, hue: data.hues[position] }),
);

const files = data.files.map(([path, position, rank, lines, isTest]) => {
  const community = communities[position];
  const { state, note } = marks.get(path) ?? {};
  community.rank += isTest ? 0 : rank;
  const fields = { label: fileLabel(path), kind: "file", path, place: path, rank, lines, isTest, state, note };
  return newItem("file", community, { ...fields, hue: community.hue });
});

const symbols = data.symbols.map(([key, kind, position, line, endLine, rank, signature]) => {
  const file = files[position];
  const state = symbolState(marks.get(file.path), key, line, endLine);
  const fields = { label: key.split("#")[0], key, kind, place: `${file.path}:${line}`, rank, signature, state };
  return newItem("symbol", file, { ...fields, isTest: file.isTest, hue: file.hue });
});

for (const [source, target, weight] of data.links) {
  connect(files[source], files[target], weight);
  if (!files[source].isTest) connect(files[source].parent, files[target].parent, weight);
}
for (const [source, target] of data.edges) connect(symbols[source], symbols[target], 1);

const fileByPath = new Map(files.map((file) => [file.path, file]));
const symbolKinds = [...new Set(symbols.map((symbol) => symbol.kind))].sort();
