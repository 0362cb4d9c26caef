// Draws a scene with vis-network. The layout settles once and then holds still; labels are plain text on a canvas.

const RADIUS = { community: [11, 38], file: [5, 26], symbol: [4, 20] };
const GUEST_RADIUS = 6;
const FONT_SIZE = 12.5;
const MAX_LABEL = 34;
const MARGIN = 22;
const LAYOUT_STEPS = 220;
const SPREADING_ROUNDS = 120;

const container = document.getElementById("graph");
const nodes = new vis.DataSet();
const edges = new vis.DataSet();
const network = new vis.Network(container, { nodes, edges }, {
  layout: { improvedLayout: false },
  physics: {
    enabled: false,
    solver: "forceAtlas2Based",
    forceAtlas2Based: { gravitationalConstant: -60, centralGravity: 0.02, springLength: 90 },
    stabilization: { enabled: true, iterations: LAYOUT_STEPS, updateInterval: LAYOUT_STEPS, fit: false },
  },
  interaction: { hover: true, selectConnectedEdges: true },
  edges: { smooth: false, arrowStrikethrough: false, selectionWidth: 0.8, hoverWidth: 0.5 },
});

let drawn = { items: new Map(), scene: null, selected: null };

function draw(scene, selected) {
  const everyone = [...scene.items, ...scene.guests];
  drawn = { items: new Map(everyone.map((item) => [item.id, item])), scene, selected };
  container.dataset.settled = false;
  nodes.clear();
  edges.clear();
  // A spiral start, the largest in the middle, makes the layout the same each time.
  const start = (n) => ({ x: 40 * Math.sqrt(n) * Math.cos(2.4 * n), y: 40 * Math.sqrt(n) * Math.sin(2.4 * n) });
  nodes.add(everyone.map((item, position) => ({ id: item.id, ...start(position) })));
  edges.add(scene.edges.map((edge, id) => ({ id, from: edge.from.id, to: edge.to.id, length: edge.isTether ? 25 : undefined })));
  paint();
  if (!everyone.length) return settle();
  network.setOptions({ physics: { enabled: true } });
  network.stabilize(LAYOUT_STEPS);
}

function paint() {
  const { scene } = drawn;
  const style = getComputedStyle(document.body);
  const token = (name) => style.getPropertyValue(`--${name}`).trim();
  const top = Math.max(...scene.items.map((item) => item.rank)) || 1;
  const heaviest = Math.max(1, ...scene.edges.map((edge) => edge.weight ?? 0));
  nodes.update([...drawn.items.values()].map((item) => nodeStyle(item, item.parent !== scene.parent, top, token, style)));
  edges.update(scene.edges.map((edge, id) => ({ id, ...edgeStyle(edge, heaviest, token) })));
}

function nodeStyle(item, isGuest, top, token, style) {
  const [least, most] = RADIUS[item.level];
  const state = stateOf(item);
  const tinted = (name) => `hsl(${item.hue} ${token(name)})`;
  const isHollow = state ? state === "related" : isGuest;
  const border = state ? token(state) : tinted("stroke");
  const background = isHollow ? token("panel") : state ? border : tinted("fill");
  const size = isGuest ? GUEST_RADIUS : least + (most - least) * Math.sqrt(item.rank / top);
  const color = state && state !== "read" ? border : token(isGuest && !state ? "muted" : "text");
  const label = item.level === "symbol" && !isGuest ? item.label.replace(/^[\w$.]+(?=\.[\w$]+$)/, "") : item.label;
  return {
    id: item.id,
    label: label.length > MAX_LABEL ? `…${label.slice(1 - MAX_LABEL)}` : label,
    shape: state ? "square" : "dot",
    size: state && !isGuest ? 0.85 * size : size,
    borderWidth: state ? 2 : 1.5,
    color: { border, background, highlight: { border: token("text"), background }, hover: { border, background } },
    font: {
      color,
      size: item.level === "community" ? FONT_SIZE + 1 : FONT_SIZE - 0.5,
      face: style.fontFamily,
      strokeWidth: 4,
      strokeColor: token("panel"),
      vadjust: -2,
    },
  };
}

function edgeStyle(edge, heaviest, token) {
  const state = edge.isTether && drawn.scene.parent === project && stateOf(edge.from);
  const color = token(state || "edge");
  return {
    width: edge.isTether ? 1 : 0.7 + 3 * Math.sqrt((edge.weight - 1) / heaviest),
    dashes: edge.isTether ? [2, 3] : false,
    arrows: { to: { enabled: !edge.isTether, scaleFactor: 0.4 } },
    color: { color, opacity: state || drawn.scene.parent.level === "file" ? 0.8 : 0.4, highlight: token("text"), hover: token("text") },
  };
}

function settle() {
  network.setOptions({ physics: { enabled: false } });
  const boxes = [...drawn.items.keys()].map(boxOf);
  stretch(boxes);
  spread(boxes);
  for (const { id, x, y } of boxes) network.moveNode(id, x, y);
  frame(boxes);
  if (drawn.items.has(drawn.selected?.id)) network.selectNodes([drawn.selected.id]);
  container.dataset.settled = true;
}

// The width that the details panel takes from the left.
const covered = () => Math.min(document.getElementById("details").offsetWidth, container.clientWidth / 3);

function frame(boxes) {
  const span = (axis, half) => [
    Math.min(0, ...boxes.map((box) => box[axis] - box[half])),
    Math.max(0, ...boxes.map((box) => box[axis] + box[half])),
  ];
  const [[left, right], [top, bottom]] = [span("x", "w"), span("y", "h")];
  const width = container.clientWidth - covered();
  const scale = Math.min(1, width / (right - left + 2 * MARGIN), container.clientHeight / (bottom - top + 2 * MARGIN));
  const position = { x: (left + right) / 2, y: (top + bottom + FONT_SIZE) / 2 };
  network.moveTo({ position, scale, offset: { x: covered() / 2, y: 0 } });
}

const ruler = document.createElement("canvas").getContext("2d");

// Half the width and height of a node with its label below.
function boxOf(id) {
  const { label, size, font } = nodes.get(id);
  ruler.font = `${font.size}px ${font.face}`;
  return { id, ...network.getPosition(id), w: Math.max(size, ruler.measureText(label).width / 2) + 5, h: size + 12 };
}

// Forces give a round cloud, and the panel is a rectangle. Half-way to even spacing keeps strays from squeezing the rest.
function stretch(boxes) {
  const fullness = Math.min(1, Math.sqrt(boxes.length / 20));
  const axes = [["x", "w", container.clientWidth - covered()], ["y", "h", container.clientHeight]];
  for (const [axis, half, room] of axes) {
    const ordered = boxes.toSorted((a, b) => a[axis] - b[axis]);
    const [low, high] = [ordered[0]?.[axis], ordered.at(-1)?.[axis]];
    ordered.forEach((box, position) => {
      const share = ((box[axis] - low) / (high - low || 1) + position / (boxes.length - 1 || 1)) / 2;
      box[axis] = (share - 0.5) * fullness * (room - 2 * (MARGIN + box[half]));
    });
  }
}

// vis-network keeps nodes apart, but not their labels.
function spread(boxes) {
  for (let round = 0; round < SPREADING_ROUNDS; round++) {
    for (const [position, a] of boxes.entries()) {
      for (const b of boxes.slice(position + 1)) {
        const overlap = { x: a.w + b.w - Math.abs(a.x - b.x), y: a.h + b.h - Math.abs(a.y - b.y) };
        if (overlap.x <= 0 || overlap.y <= 0) continue;
        const axis = overlap.x < 1.5 * overlap.y ? "x" : "y";
        const push = (a[axis] <= b[axis] ? 0.5 : -0.5) * overlap[axis];
        a[axis] -= push;
        b[axis] += push;
      }
    }
  }
}

network.on("stabilizationIterationsDone", settle);
