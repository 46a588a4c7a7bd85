// The layout of a model with coordinates. It keeps all that the model gives, and finds
// room for the rest: edges without nails that would hide each other, and new labels.

const distance = (p, q) => Math.hypot(p[0] - q[0], p[1] - q[1]);
const between = (p, q, share) => [p[0] + (q[0] - p[0]) * share, p[1] + (q[1] - p[1]) * share];
const towards = (p, q, length) => between(p, q, length / (distance(p, q) || 1));
const polar = ([x, y], angle, length) => [x + length * Math.cos(angle), y + length * Math.sin(angle)];
const bearing = (p, q) => Math.atan2(q[1] - p[1], q[0] - p[0]);
const cheapest = (choices, cost) => choices.map(c => [cost(c), c]).reduce((best, c) => c[0] < best[0] ? c : best)[1];

// Boxes are [left, top, right, bottom].
const boxAround = ([x, y], reach) => [x - reach, y - reach, x + reach, y + reach];
const boxOfLabel = ({ at: [x, y], width, height }) => [x, y, x + width, y + height];
const overlap = (a, b) => Math.max(0, Math.min(a[2], b[2]) - Math.max(a[0], b[0])) * Math.max(0, Math.min(a[3], b[3]) - Math.max(a[1], b[1]));

// layOut gives each location and label a point, and each edge its bends.
function layOut(scene) {
  const places = new Set(scene.locations.map(l => String(l.at)));
  // Generators often put all locations on one point.
  if (scene.locations.some(l => !l.at) || places.size <= scene.locations.length / 2) return layOutInLayers(scene);
  routeEdges(scene);
  placeLabels(scene);
}

function routeEdges({ locations, edges }) {
  const lanes = new Map(locations.map(l => [l, new Map()])), spokes = new Map(locations.map(l => [l, []]));
  const isLoop = edge => edge.source === edge.target;
  const needsLoop = edge => isLoop(edge) && edge.nails.length < 2;
  for (const edge of [...edges.filter(e => !needsLoop(e)), ...edges.filter(needsLoop)]) {
    const { source, target, nails } = edge;
    if (needsLoop(edge)) {
      edge.bends = loopAt(source, spokes.get(source));
    } else {
      // The routes between two locations, in either direction, that are taken.
      const [first, second] = source.id < target.id ? [source, target] : [target, source];
      if (!lanes.get(first).has(second)) lanes.get(first).set(second, new Set());
      const taken = lanes.get(first).get(second), key = bends => String(source === first ? bends : [...bends].reverse());
      const isFree = bends => !taken.has(key(bends));
      const isNew = edge.mark === "added" || edge.trace;
      edge.bends = nails;
      if (!isFree(nails) && (isNew || !nails.length) || isNew && !nails.length && crossings(edge, [], locations)) {
        edge.bends = isLoop(edge) ? loopAt(source, spokes.get(source))
          : cheapest(bows(first, second, taken.size + 3).filter(isFree), bends => isNew ? crossings(edge, bends, locations) : 0);
      }
      taken.add(key(edge.bends));
    }
    edge.smooth = edge.bends !== nails;
    spokes.get(source).push(bearing(source.at, edge.bends[0] ?? target.at));
    spokes.get(target).push(bearing(target.at, edge.bends.at(-1) ?? source.at));
  }
}

// bows returns ever wider routes between two locations, on alternate sides.
function bows(a, b, count) {
  const middle = between(a.at, b.at, 0.5), across = bearing(a.at, b.at) + Math.PI / 2, step = 44 + distance(a.at, b.at) / 20;
  return Array.from({ length: 2 * count }, (_, i) => [polar(middle, across, (i % 2 ? -step : step) * (1 + (i >> 1)))]);
}

// loopAt returns the bends of a loop on the side of a location where it has most room.
function loopAt({ at, labels }, spokes) {
  const taken = [...spokes, ...labels.filter(label => label.at).map(({ at: [x, y], width, height }) => bearing(at, [x + width / 2, y + height / 2]))];
  const sides = Array.from({ length: 12 }, (_, i) => (i - 3) * Math.PI / 6);
  const angle = cheapest(sides, side => sum(taken.map(other => Math.exp(4 * Math.cos(side - other)))));
  const length = 62 + 2 * spokes.length;
  return [polar(at, angle - 0.36, length), polar(at, angle + 0.36, length)];
}

// crossings counts the other locations that a route would run through.
function crossings(edge, bends, locations) {
  const points = pointsAlong({ ...edge, bends, smooth: true });
  return locations.filter(l => l !== edge.source && l !== edge.target && points.some(p => distance(p, l.at) < radius + 6)).length;
}

// piecesOf returns an edge's line as quadratic curves [from, control, to], rim to rim.
// The corner at each bend is cut: a little at a nail, by half a segment if it is smooth.
function piecesOf({ source, target, bends, smooth }) {
  const points = [towards(source.at, bends[0] ?? target.at, radius), ...bends, towards(target.at, bends.at(-1) ?? source.at, radius + 1)];
  const pieces = [], straight = (p, q) => [p, between(p, q, 0.5), q];
  let from = points[0];
  bends.forEach((bend, i) => {
    const [enter, leave] = [i, i + 2].map(k => {
      const isEnd = k === 0 || k === points.length - 1, length = distance(bend, points[k]);
      return towards(bend, points[k], smooth ? length * (isEnd ? 0.8 : 0.5) : Math.min(10, length / 2));
    });
    pieces.push(straight(from, enter), [enter, bend, leave]);
    from = leave;
  });
  return [...pieces, straight(from, points.at(-1))];
}

function pointsAlong(edge) {
  return piecesOf(edge).flatMap(([p, control, q]) => {
    const count = Math.min(100, Math.ceil((distance(p, control) + distance(control, q)) / 10)) || 1;
    return Array.from({ length: count }, (_, i) => between(between(p, control, i / count), between(control, q, i / count), i / count));
  });
}

// maxPlaced is how many blocks of labels get a search for free room, which is quadratic.
const maxPlaced = 150;

function placeLabels({ locations, edges }) {
  const parts = [...locations, ...edges];
  const homeless = parts.filter(part => part.labels.some(label => !label.at));
  if (!homeless.length) return;
  const obstacles = [
    ...locations.map(l => boxAround(l.at, radius + 2)),
    ...parts.flatMap(part => part.labels.filter(label => label.at).map(boxOfLabel)),
    ...edges.flatMap(pointsAlong).map(p => boxAround(p, 3)),
  ];
  for (const part of homeless) {
    const labels = part.labels.filter(label => !label.at), width = blockWidth(labels), height = blockHeight(labels);
    const line = part.bends && pointsAlong(part), gap = line ? 6 : radius + 4;
    const anchors = line ? [0.5, 0.35, 0.65, 0.2, 0.8].map(share => line[Math.floor(share * line.length)]) : [part.at];
    const boxes = anchors.flatMap(([x, y]) => [
      [x - width / 2, y - gap - height], [x + gap, y - height / 2], [x - width / 2, y + gap], [x - gap - width, y - height / 2],
      [x + gap, y - gap - height], [x + gap, y + gap], [x - gap - width, y - gap - height], [x - gap - width, y + gap],
    ]).map(at => boxOfLabel({ at, width, height }));
    const isSearched = part.mark || homeless.length <= maxPlaced;
    const box = isSearched ? cheapest(boxes, b => obstacles.reduce((area, o) => area + overlap(b, o), 0)) : boxes[0];
    stack(labels, box);
    obstacles.push(box);
  }
}
