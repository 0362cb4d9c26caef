// Gives each node of a scene the shortest name that tells it from the others.
import { files } from "./model.js";

const namesakes = new Map();
for (const file of files) namesakes.set(file.label, (namesakes.get(file.label) ?? 0) + 1);

// An item's possible names, the shortest first. A file that has a namesake anywhere is never without its folder.
function namesOf(item, view) {
  if (item.level === "community") return [item.label];
  const parts = item.path.split("/");
  const paths = parts.map((_, n) => parts.slice(-1 - n).join("/"));
  if (item.level === "file") return namesakes.get(item.label) > 1 && parts.length > 1 ? paths.slice(1) : paths;
  if (item.parent === view) return [item.label.replace(/^[\w$.]+(?=\.[\w$]+$)/, ""), item.label, `${item.label}:${item.line}`];
  return item.key ? [item.label, ...paths.map((path) => `${item.label} (${path})`)] : namesOf(item.parent, view);
}

export function nodeNames(nodes, view) {
  const choices = nodes.map((item) => namesOf(item, view));
  for (;;) {
    const names = choices.map(([name]) => name);
    const clashing = choices.filter((each) => each.length > 1 && names.indexOf(each[0]) !== names.lastIndexOf(each[0]));
    if (!clashing.length) return new Map(nodes.map((item, position) => [item, names[position]]));
    for (const each of clashing) each.shift();
  }
}
