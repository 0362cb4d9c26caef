// Builds elements. Names and prompts enter the document only as text nodes.

export const byId = (id) => document.getElementById(id);

// Children that are false, empty or absent are skipped.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

// Lets a long name wrap between its words, and not within one.
export const breakable = (name) => name.split(/(?<=\/|[a-z]_)|(?<=\w)(?=\.\w{4})|(?<=[a-z]{2})(?=[A-Z][a-z])/).flatMap((part) => [part, element("wbr")]);

export const note = (text) => element("p", { className: "muted" }, text);

export const tag = (text, tone = "") => element("span", { className: `tag ${tone}` }, text);

export function counted(count, noun, plural = `${noun}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

export function isInView(node) {
  const box = node.getBoundingClientRect();
  return box.height > 0 && box.top >= -1 && box.bottom <= innerHeight + 1;
}
