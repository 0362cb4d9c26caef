// Gives the nodes and edges of a scene their sizes, shapes and colours.
import { stateOf } from "./marks.js";
import { project } from "./model.js";
import { edgeData, nodeData } from "./network.js";

const RADIUS = { community: [10, 30], file: [5, 20], symbol: [4, 16] };
const GUEST_RADIUS = 6;

export function paint(scene) {
  const style = getComputedStyle(document.body);
  const token = (name) => style.getPropertyValue(`--${name}`).trim();
  const topRank = Math.max(0, ...scene.nodes.filter((item) => item.parent === scene.view).map((item) => item.rank)) || 1;
  const heaviest = Math.max(1, ...scene.edges.map((edge) => edge.weight ?? 0));
  nodeData.update(scene.nodes.map((item) => nodeStyle(item, item.parent !== scene.view, topRank, token)));
  edgeData.update(scene.edges.map((edge, id) => ({ id, ...edgeStyle(edge, scene.view, heaviest, token) })));
}

function nodeStyle(item, isGuest, topRank, token) {
  const [least, most] = RADIUS[item.level];
  const state = stateOf(item);
  const tinted = (name) => `hsl(${item.hue} ${token(name)})`;
  const isHollow = state ? state === "related" || state === "reverted" : isGuest;
  const border = state ? token(state) : tinted("stroke");
  const background = isHollow ? token("panel") : state ? border : tinted("fill");
  const size = isGuest ? GUEST_RADIUS : least + (most - least) * Math.sqrt(item.rank / topRank);
  return {
    id: item.id,
    shape: state ? "square" : "dot",
    size: state && !isGuest ? 0.85 * size : size,
    borderWidth: state ? 2 : 1.5,
    color: { border, background, highlight: { border: token("text"), background }, hover: { border, background } },
  };
}

function edgeStyle(edge, view, heaviest, token) {
  const state = edge.isTether && view === project && stateOf(edge.from);
  return {
    width: edge.isTether ? 1 : 0.7 + 3 * Math.sqrt((edge.weight - 1) / heaviest),
    dashes: edge.isTether ? [2, 3] : false,
    arrows: { to: { enabled: !edge.isTether, scaleFactor: 0.4 } },
    color: { color: token(state || "edge"), opacity: state ? 0.7 : 0.5, highlight: token("text"), hover: token("text") },
  };
}
