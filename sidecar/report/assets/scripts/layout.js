// Arranges boxes inside a rectangle so that none covers another. A box has a centre `x`, `y` and half-sizes `w`, `h`.

const GRID = 6;
const MARGIN = 8;
const FULL_AT = 16; // Fewer boxes than this keep nearer the middle.

// Moves each box to the free spot nearest its own, the first box first. Returns those for which there was room.
export function arrange(boxes, width, height) {
  const half = { x: width / 2 - MARGIN, y: height / 2 - MARGIN };
  stretch(boxes, half);
  const placed = [];
  for (const box of boxes) {
    const spot = nearestFreeSpot(box, placed, half);
    if (spot) placed.push(Object.assign(box, spot));
  }
  return placed;
}

// Forces give a round cloud, and the stage is a rectangle. Half-way to even spacing keeps strays from squeezing the rest.
function stretch(boxes, half) {
  const fullness = Math.min(1, Math.sqrt((boxes.length - 1) / FULL_AT));
  for (const [axis, size] of [["x", "w"], ["y", "h"]]) {
    const ordered = boxes.toSorted((a, b) => a[axis] - b[axis]);
    const [low, high] = [ordered[0]?.[axis], ordered.at(-1)?.[axis]];
    ordered.forEach((box, position) => {
      const share = (box[axis] - low) / (high - low || 1) + position / (boxes.length - 1 || 1);
      box[axis] = (share - 1) * fullness * (half[axis] - box[size]);
    });
  }
}

function nearestFreeSpot(box, placed, half) {
  const isFree = (x, y) => placed.every((other) => Math.abs(x - other.x) >= box.w + other.w || Math.abs(y - other.y) >= box.h + other.h);
  if (isFree(box.x, box.y)) return { x: box.x, y: box.y };
  let [best, least] = [null, Infinity];
  for (let x = box.w - half.x; x <= half.x - box.w; x += GRID) {
    for (let y = box.h - half.y; y <= half.y - box.h; y += GRID) {
      const distance = (x - box.x) ** 2 + (y - box.y) ** 2;
      if (distance < least && isFree(x, y)) [best, least] = [{ x, y }, distance];
    }
  }
  return best;
}
