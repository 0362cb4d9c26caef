// Sets vis-network up, and lets the reader zoom. The wheel alone scrolls the page.
import { byId } from "./dom.js";

const ZOOM_STEP = 1.3;
const [LEAST_SCALE, MOST_SCALE] = [0.6, 4];

export const nodeData = new vis.DataSet();
export const edgeData = new vis.DataSet();
export const network = new vis.Network(byId("graph"), { nodes: nodeData, edges: edgeData }, {
  layout: { improvedLayout: false },
  physics: {
    enabled: false,
    solver: "forceAtlas2Based",
    forceAtlas2Based: { gravitationalConstant: -60, centralGravity: 0.02, springLength: 90 },
    stabilization: { enabled: true, updateInterval: 1000, fit: false },
  },
  interaction: { hover: true, zoomView: false },
  edges: { smooth: false, arrowStrikethrough: false, selectionWidth: 0.8, hoverWidth: 0.5 },
});

// The labels take the focus in the canvas's stead.
byId("graph").firstElementChild.removeAttribute("tabindex");

// Zooms about a point of the canvas, which stays where it is.
function zoom(factor, about = network.getViewPosition()) {
  const scale = Math.min(MOST_SCALE, Math.max(LEAST_SCALE, network.getScale() * factor));
  const [centre, kept] = [network.getViewPosition(), network.getScale() / scale];
  network.moveTo({ scale, position: { x: about.x + (centre.x - about.x) * kept, y: about.y + (centre.y - about.y) * kept } });
}

function zoomByWheel(event) {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  const { left, top } = byId("stage").getBoundingClientRect();
  const notches = Math.max(-1, Math.min(1, -event.deltaY / 50));
  zoom(ZOOM_STEP ** notches, network.DOMtoCanvas({ x: event.clientX - left, y: event.clientY - top }));
}

byId("zoom-in").addEventListener("click", () => zoom(ZOOM_STEP));
byId("zoom-out").addEventListener("click", () => zoom(1 / ZOOM_STEP));
byId("stage").addEventListener("wheel", zoomByWheel, { passive: false });
network.on("hoverNode", () => (byId("graph").style.cursor = "pointer"));
network.on("blurNode", () => (byId("graph").style.cursor = ""));
