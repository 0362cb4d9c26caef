// The project as a tree of items: communities, their files, and the files' symbols.
import { byId } from "./dom.js";

export const data = JSON.parse(byId("data").textContent);

let itemCount = 0;

function newItem(level, parent, fields) {
  const item = { id: itemCount++, level, parent, children: [], ...fields };
  parent?.children.push(item);
  return item;
}

export const project = newItem("project", null, { label: "All communities", kind: "project", rank: 0 });

export const communities = data.communities.map((label, position) =>
  newItem("community", project, { label, kind: "community", rank: 0, hue: data.hues[position] }),
);

export const files = data.files.map(([path, position, rank, lines, isTest, module, unparsed, symbolsLeftOut]) => {
  const community = communities[position];
  community.rank += isTest ? 0 : rank;
  const fields = { label: path.split("/").at(-1), kind: "file", path, rank, lines, isTest, module, unparsed };
  return newItem("file", community, { ...fields, symbolsLeftOut, hue: community.hue });
});

// The symbol with the empty key stands for a file's top-level code. Its users are those that import the file.
export const symbols = data.symbols.map(([key, kind, at, line, endLine, rank, signature], position) => {
  const file = files[at];
  const name = key.replace(/#\d+$/, "");
  const label = data.routes[position]?.[0] ?? (name || "top-level code");
  const fields = { position, name, label, key, kind, path: file.path, line, endLine, rank, signature };
  const symbol = newItem("symbol", file, { ...fields, isTest: file.isTest, hue: file.hue });
  if (!key) file.topLevel = symbol;
  return symbol;
});

export const fileByPath = new Map(files.map((file) => [file.path, file]));

export const symbolIn = (file, key) => file?.children.find((symbol) => symbol.key === key);

export const ownerKey = (symbol) => symbol.key.replace(/\.?[^.]*$/, "");

export const CONTENTS = { project: ["community", "communities"], community: ["file", "files"], file: ["symbol", "symbols"] };
