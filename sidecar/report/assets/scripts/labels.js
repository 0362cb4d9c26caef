// The nodes' labels. They are links above the canvas, so they keep their size at any zoom and the keyboard reaches them.
import { breakable, byId, element } from "./dom.js";
import { stateOf } from "./marks.js";
import { nodeNames } from "./names.js";
import { network, nodeData } from "./network.js";
import { addressOf, addressSelecting, place } from "./place.js";

export const labels = new Map();

export function makeLabels(scene) {
  labels.clear();
  for (const [item, name] of nodeNames(scene.nodes, scene.view)) {
    const className = [item.level, stateOf(item), item.parent !== scene.view && "guest"].filter(Boolean).join(" ");
    const title = [item.level === "symbol" && item.label, item.path, stateOf(item)].filter(Boolean).join(" · ");
    const label = element("a", { className, title, onfocus: () => panTo(item) }, ...breakable(name));
    label.dataset.name = item.id;
    labels.set(item, label);
  }
  byId("labels").replaceChildren(...labels.values());
}

// A label selects its node, and opens it once it is selected. A double click is simply both.
export function markLabels() {
  for (const [item, label] of labels) {
    label.href = item === place.selected ? addressOf(item) : addressSelecting(item);
    label.ariaCurrent = item === place.selected ? "true" : null;
    label.classList.toggle("pinned", place.pinned.includes(item));
  }
}

export function moveLabels() {
  for (const [item, label] of labels) {
    const { x, y } = network.canvasToDOM(network.getPosition(item.id));
    label.style.left = `${x}px`;
    label.style.top = `${y + nodeData.get(item.id).size * network.getScale() + 3}px`;
  }
}

function panTo(item) {
  const [box, stage] = [labels.get(item), byId("stage")].map((node) => node.getBoundingClientRect());
  const isInside = box.left >= stage.left && box.right <= stage.right && box.top >= stage.top && box.bottom <= stage.bottom;
  if (!isInside && byId("stage").dataset.settled === "true") network.moveTo({ position: network.getPosition(item.id) });
}

// The browser's own clicks, since vis-network loses a double click on a busy machine. The end of a drag is none.
let pressedAt;
byId("graph").addEventListener("pointerdown", (event) => (pressedAt = event), { capture: true });
byId("graph").addEventListener("click", (event) => {
  if (Math.hypot(event.clientX - pressedAt.clientX, event.clientY - pressedAt.clientY) > 4) return;
  const id = network.getNodeAt({ x: event.offsetX, y: event.offsetY });
  [...labels].find(([item]) => item.id === id)?.[1].click();
});
network.on("afterDrawing", moveLabels);
