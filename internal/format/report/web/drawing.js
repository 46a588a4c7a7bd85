// The picture of a scene, and the figure that pans and zooms it.

// picture returns the shapes of a scene that is laid out. The edit comes last, on top.
function picture({ locations, edges }) {
  const layer = (parts, kind, shapes) => parts.map(part => svg("g", { class: part.mark ? `${kind} marked ${part.mark}` : kind }, shapes(part)));
  const [plainEdges, plainLocations] = [edges, locations].map(parts => parts.filter(part => !part.mark));
  const [markedEdges, markedLocations] = [edges, locations].map(parts => parts.filter(part => part.mark));
  const labels = part => part.labels.map(labelShapes);
  return [
    layer(plainEdges, "edge", edgeShapes), layer(markedEdges, "edge", edgeShapes), layer(locations, "location", locationShapes),
    layer([...plainEdges, ...plainLocations, ...markedEdges, ...markedLocations], "labels", labels),
  ];
}

function edgeShapes(edge) {
  const pieces = piecesOf(edge), [, from, tip] = pieces.at(-1);
  const d = `M${pieces[0][0]}` + pieces.map(([, control, to]) => `Q${control} ${to}`).join("");
  const [left, right] = [-0.38, 0.38].map(turn => polar(tip, bearing(tip, from) + turn, edge.mark ? 11 : 9));
  return [
    edge.mark && svg("path", { class: "glow", d }),
    svg("path", { class: "line", d }),
    svg("path", { class: "head", d: `M${tip}L${left}L${right}Z` }),
  ];
}

function locationShapes({ at: [cx, cy], title, kind, initial, mark }) {
  const letter = { urgent: "U", committed: "C", branchpoint: "·" }[kind];
  return [
    svg("title", {}, title),
    mark && svg("circle", { class: "glow", cx, cy, r: radius + 2 }),
    svg("circle", { cx, cy, r: radius }),
    initial && svg("circle", { cx, cy, r: radius - 4 }),
    letter && svg("text", { class: "kind", x: cx, y: cy + 4.5 }, letter),
  ];
}

function labelShapes({ at: [x, y], kind, lines, width, height, edited }) {
  return [
    edited && svg("rect", { x: x - 3, y, width: width + 6, height, rx: 3 }),
    lines.map((line, i) => svg("text", { class: kind, x, y: y + i * lineHeight + 12.5 }, line.map(run => svg("tspan", { class: run.mark }, run.text)))),
  ];
}

// boundsOf returns the box that holds some locations and edges, with a margin.
function boundsOf(parts) {
  const margin = 18;
  const boxes = parts.flatMap(part => [
    ...(part.bends ? piecesOf(part).flat().map(p => boxAround(p, 0)) : [part.at].map(p => boxAround(p, radius))),
    ...(part.bends ? [part.source, part.target].map(l => boxAround(l.at, radius)) : []),
    ...part.labels.map(boxOfLabel),
  ]);
  return boxes.reduce((all, b) => all.map((side, i) => i < 2 ? Math.min(side, b[i] - margin) : Math.max(side, b[i] + margin)), boxes[0] ?? [0, 0, 1, 1]);
}

// Scales: the largest that fitting gives, and the least at which labels can be read.
const naturalScale = 1.35, legibleScale = 0.65;

// A Figure shows one of some deltas at a time.
class Figure {
  constructor(deltas) {
    this.deltas = deltas;
    this.canvas = svg("g", { "font-size": fontSize, "font-family": fontFamily });
    this.frame = svg("svg", { role: "img" }, this.canvas);
    this.legend = html("span", { class: "legend" });
    const tool = (text, key, title) => html("button", { title: `${title} (${key})`, click: () => this.press(key) }, text);
    this.editTool = tool("Focus", "e", "Zoom to the edit");
    const names = deltas.map(delta => html("option", {}, data.automata[delta.automaton].name));
    this.element = html("figure", {},
      html("div", { class: "tools" },
        html("select", { "aria-label": "Template", change: event => this.show(event.target.selectedIndex) }, names),
        this.legend, this.editTool, tool("Fit", "f", "Show all"), tool("−", "-", "Zoom out"), tool("+", "+", "Zoom in")),
      this.frame);
    this.listen();
  }

  // show needs the element to be in the page, for its size.
  show(index) {
    const scene = sceneOf(this.deltas[index]);
    layOut(scene);
    const parts = [...scene.locations, ...scene.edges], marked = parts.filter(part => part.mark);
    this.whole = boundsOf(parts);
    this.edit = marked.length ? boundsOf(marked) : this.whole;
    this.editTool.hidden = !marked.length;
    this.legend.replaceChildren(...["removed", "added", "changed"].filter(mark => marked.some(part => part.mark === mark)).map(badge));
    this.frame.setAttribute("aria-label", `The template ${scene.name}`);
    this.canvas.replaceChildren();
    fill(this.canvas, {}, picture(scene));
    this.reset();
  }

  // reset shows the whole, or the edit if the whole would be too small to read.
  reset() {
    if (this.edit === this.whole || this.scaleFor(this.whole) >= legibleScale) this.fit(this.whole);
    else this.fit(this.edit, 0.9);
  }

  scaleFor([left, top, right, bottom]) {
    return Math.min(this.frame.clientWidth / (right - left), this.frame.clientHeight / (bottom - top));
  }

  fit(box, most = naturalScale) {
    const scale = Math.min(most, this.scaleFor(box)) || 1;
    this.moveTo((this.frame.clientWidth - scale * (box[0] + box[2])) / 2, (this.frame.clientHeight - scale * (box[1] + box[3])) / 2, scale);
  }

  moveTo(x, y, scale) {
    Object.assign(this, { x, y, scale });
    this.canvas.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  }

  // zoom keeps one point of the frame still.
  zoom(factor, x = this.frame.clientWidth / 2, y = this.frame.clientHeight / 2) {
    const scale = Math.max(Math.min(this.scaleFor(this.whole), 1) / 2, Math.min(6, this.scale * factor)), ratio = scale / this.scale;
    this.moveTo(x + (this.x - x) * ratio, y + (this.y - y) * ratio, scale);
  }

  // press reports whether a key is one of the figure's.
  press(key) {
    const stride = 80;
    const pan = (dx, dy) => () => this.moveTo(this.x + dx, this.y + dy, this.scale);
    const action = {
      "f": () => this.fit(this.whole), "e": () => this.fit(this.edit),
      "+": () => this.zoom(1.3), "=": () => this.zoom(1.3), "-": () => this.zoom(1 / 1.3),
      "w": pan(0, stride), "a": pan(stride, 0), "s": pan(0, -stride), "d": pan(-stride, 0),
    }[key];
    action?.();
    return Boolean(action);
  }

  listen() {
    let grip;
    fill(this.frame, {
      pointerdown: event => {
        grip = [event.clientX - this.x, event.clientY - this.y];
        this.frame.setPointerCapture(event.pointerId);
      },
      pointermove: event => grip && this.moveTo(event.clientX - grip[0], event.clientY - grip[1], this.scale),
      pointerup: () => grip = undefined,
      pointercancel: () => grip = undefined,
      wheel: event => {
        // Where the page can scroll, the wheel alone must go on doing that.
        const main = byId("main"), { left, top } = this.frame.getBoundingClientRect();
        if (main.scrollHeight > main.clientHeight && !event.ctrlKey) return;
        event.preventDefault();
        this.zoom(Math.exp(-Math.max(-100, Math.min(100, event.deltaY)) / 400), event.clientX - left, event.clientY - top);
      },
    }, []);
  }
}

// referenceDeltas returns a delta that changes nothing for each automaton of the reference.
const referenceDeltas = () => Array.from({ length: data.reference.size }, (_, automaton) => ({ automaton }));
