// The layout of a model without coordinates, after Sugiyama. Locations lie in the even
// rows, by their distance from the initial one. An edge has a slot in each row that it
// crosses, and one of those holds its labels. So no two labels overlap, and loops and
// parallel edges fan out.

const slotGap = 16, rowGap = 26, loopWidth = 34, labelGap = 9;
const maxSpan = 40; // rows; a longer edge goes straight, or slots would be quadratic in number

function layOutInLayers(scene) {
  const rows = [], depths = depthsOf(scene);
  // A slot reaches left and right of its x.
  const addSlot = (row, left, right, height) => {
    const slot = { row, left, right, height, x: 0, neighbours: [] };
    (rows[row] ??= []).push(slot);
    return slot;
  };
  const slots = new Map([...depths].map(([l, depth]) =>
    [l, addSlot(2 * depth, radius, radius + 6 + blockWidth(l.labels), Math.max(2 * radius, blockHeight(l.labels)))]));

  const chains = scene.edges.map(edge => {
    const from = slots.get(edge.source), to = slots.get(edge.target), down = to.row >= from.row ? 1 : -1;
    const left = from === to ? loopWidth : 2;
    const chain = [addSlot(from.row + down, left, labelGap + blockWidth(edge.labels), Math.max(lineHeight, blockHeight(edge.labels)))];
    if (from.row !== to.row && Math.abs(to.row - from.row) <= maxSpan) {
      for (let row = from.row + 2 * down; row !== to.row; row += down) chain.push(addSlot(row, 0, 0, 0));
    }
    [from, ...chain].forEach((slot, i) => {
      const next = chain[i] ?? to;
      slot.neighbours.push(next);
      next.neighbours.push(slot);
    });
    return chain;
  });

  arrange(rows.filter(Boolean));
  for (const [location, slot] of slots) {
    location.at = [slot.x, (slot.top + slot.bottom) / 2];
    stack(location.labels, [slot.x + radius + 6, location.at[1] - blockHeight(location.labels) / 2]);
  }
  scene.edges.forEach((edge, i) => {
    const [{ x, top, bottom }] = chains[i], rise = edge.source.at[1] - edge.target.at[1];
    edge.smooth = true;
    if (rise !== 0) {
      // Next to its ends an edge runs the whole height of its slot, like the others there.
      edge.bends = chains[i].flatMap((slot, k, chain) => {
        const heights = k > 0 && k < chain.length - 1 ? [(slot.top + slot.bottom) / 2] : [slot.top, slot.bottom];
        return (rise < 0 ? heights : heights.reverse()).map(y => [slot.x, y]);
      });
      stack(edge.labels, [x + labelGap, (top + bottom - blockHeight(edge.labels)) / 2]);
    } else {
      edge.bends = edge.source === edge.target ? loopTowards(edge.source.at, [x - loopWidth / 3, top + 10]) : [[x, top + 4]];
      stack(edge.labels, [x + labelGap, top]);
    }
  });
}

// loopTowards returns the bends of a loop from a location to a tip.
function loopTowards(at, tip) {
  return [-1, 1].map(side => polar(tip, bearing(at, tip) + side * Math.PI / 2, loopWidth / 2));
}

// depthsOf searches breadth first. An edit's new edges come last, so that they move little.
function depthsOf({ locations, edges }) {
  const depths = new Map(), next = new Map(locations.map(l => [l, []]));
  for (const edge of edges) {
    if (edge.mark !== "added" && !edge.trace || edge.target.mark === "added") next.get(edge.source).push(edge.target);
  }
  for (const root of [...locations.filter(l => l.wasInitial), ...locations]) {
    if (depths.has(root)) continue;
    depths.set(root, 0);
    const queue = [root];
    for (const location of queue) {
      for (const target of next.get(location)) {
        if (depths.has(target)) continue;
        depths.set(target, depths.get(location) + 1);
        queue.push(target);
      }
    }
  }
  return depths;
}

// arrange sweeps down and up, and draws each slot towards its neighbours.
function arrange(rows) {
  const sweeps = 12, oneSided = 5;
  for (let sweep = 0; sweep < sweeps; sweep++) {
    const direction = sweep % 2 ? -1 : 1;
    for (const row of direction > 0 ? rows : [...rows].reverse()) {
      for (const slot of row) {
        const pulling = slot.neighbours.filter(n => sweep >= oneSided || (slot.row - n.row) * direction > 0);
        slot.wish = pulling.length ? sum(pulling.map(n => n.x)) / pulling.length : slot.x;
      }
      pack(row.sort((a, b) => a.wish - b.wish));
    }
  }
  let top = 0;
  for (const row of rows) {
    const bottom = top + row.reduce((height, slot) => Math.max(height, slot.height), 0);
    for (const slot of row) Object.assign(slot, { top, bottom });
    // Edges that run far sideways need more room to turn.
    const reach = row.reduce((most, s) => Math.max(most, ...s.neighbours.map(n => n.row > s.row ? Math.abs(n.x - s.x) : 0)), 0);
    top = bottom + rowGap + Math.min(reach / 10, 3 * rowGap);
  }
}

// pack puts a row's slots as near their wishes as their order and widths allow: slots
// that would overlap become a block, which lies at the mean of their wishes.
function pack(row) {
  const blocks = [];
  let offset = 0;
  for (const slot of row) {
    slot.offset = offset + slot.left;
    offset = slot.offset + slot.right + slotGap;
    let block = { size: 1, shift: slot.wish - slot.offset };
    while (blocks.length && blocks.at(-1).shift > block.shift) {
      const last = blocks.pop(), size = last.size + block.size;
      block = { size, shift: (last.shift * last.size + block.shift * block.size) / size };
    }
    blocks.push(block);
  }
  let i = 0;
  for (const { size, shift } of blocks) {
    for (const slot of row.slice(i, i += size)) slot.x = slot.offset + shift;
  }
}
