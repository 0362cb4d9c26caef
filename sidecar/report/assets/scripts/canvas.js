// Draws the present place. The layout settles once, at full size and without overlaps, and then holds still.
import { showCaption } from "./caption.js";
import { byId } from "./dom.js";
import { labels, makeLabels, markLabels, moveLabels } from "./labels.js";
import { arrange } from "./layout.js";
import { edgeData, network, nodeData } from "./network.js";
import { paint } from "./paint.js";
import { place } from "./place.js";
import { sceneOf } from "./scenes.js";

const LAYOUT_STEPS = 220;
const GAP = 3;

const stage = byId("stage");
let drawn = null; // The scene, the `conditions` that it was drawn under, and once it has settled its `boxes`.

const conditions = () => [place.view.id, place.session, [...place.hidden], stage.clientWidth, stage.clientHeight].join();

// Selecting what is already drawn moves nothing.
export function showGraph() {
  const isDrawn = [place.selected, ...place.pinned].every((item) => !item || labels.has(item));
  if (drawn?.conditions !== conditions() || !isDrawn) draw(sceneOf(stage.clientWidth * stage.clientHeight));
  else if (drawn.boxes && place.selected && !isOnStage(labels.get(place.selected))) fit();
  markLabels();
  network.selectNodes(labels.has(place.selected) ? [place.selected.id] : []);
  showCaption(drawn);
}

export const repaint = () => drawn && paint(drawn);

function isOnStage(label) {
  const [x, y] = [label.offsetLeft, label.offsetTop];
  return x > 0 && x < stage.clientWidth && y > 0 && y < stage.clientHeight - label.offsetHeight;
}

function draw(scene) {
  drawn = { ...scene, conditions: conditions(), boxes: null };
  stage.dataset.settled = false;
  labels.clear();
  edgeData.clear();
  nodeData.clear();
  // A spiral start, the worthiest in the middle, makes the layout the same each time.
  const start = (n) => ({ x: 40 * Math.sqrt(n) * Math.cos(2.4 * n), y: 40 * Math.sqrt(n) * Math.sin(2.4 * n) });
  nodeData.add(scene.nodes.map((item, position) => ({ id: item.id, ...start(position) })));
  edgeData.add(scene.edges.map((edge, id) => ({ id, from: edge.from.id, to: edge.to.id, length: edge.isTether ? 25 : undefined })));
  paint(scene);
  makeLabels(scene);
  if (!scene.nodes.length) return settle();
  network.setOptions({ physics: { enabled: true } });
  network.stabilize(LAYOUT_STEPS);
}

function settle() {
  if (drawn.boxes) return;
  network.setOptions({ physics: { enabled: false } });
  drawn.boxes = arrange(drawn.nodes.map(boxOf), stage.clientWidth, stage.clientHeight);
  const placed = drawn.boxes.map((box) => box.item);
  for (const item of drawn.nodes.filter((each) => !placed.includes(each))) {
    labels.get(item).remove();
    labels.delete(item);
    nodeData.remove(item.id);
  }
  drawn.nodes = placed;
  showCaption(drawn);
  fit();
  stage.dataset.settled = true;
}

// A node together with the label below it.
function boxOf(item) {
  const [{ size }, { offsetWidth, offsetHeight }] = [nodeData.get(item.id), labels.get(item)];
  const half = { w: Math.max(size, offsetWidth / 2) + GAP, h: size + offsetHeight / 2 + 2 * GAP };
  return { item, ...network.getPosition(item.id), ...half, labelHeight: offsetHeight };
}

// Undoes all zooming, panning and dragging.
function fit() {
  for (const { item, x, y, labelHeight } of drawn.boxes ?? []) network.moveNode(item.id, x, y - labelHeight / 2);
  network.setSize("100%", "100%");
  network.moveTo({ position: { x: 0, y: 0 }, scale: 1 });
  moveLabels();
}

network.on("stabilizationIterationsDone", settle);
byId("fit").addEventListener("click", fit);
new ResizeObserver(() => drawn && drawn.conditions !== conditions() && showGraph()).observe(stage);
