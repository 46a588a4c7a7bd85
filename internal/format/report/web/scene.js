// A scene is an automaton with a delta laid over it: all that is in either, with a
// mark ("added", "removed" or "changed") on what is not the same in both.

const locationLabels = ["name", "invariant"];
const edgeLabels = ["select", "guard", "synchronisation", "assignment"];
const fontSize = 13, lineHeight = 16, radius = 15;
const fontFamily = "Helvetica, Arial, sans-serif";

function sceneOf(delta) {
  const automaton = data.automata[delta.automaton];
  // Past the reference's automata, a delta only saves space and is no edit to show.
  const standalone = delta.automaton >= data.reference.size;
  const overlay = (items, changes = []) => {
    const parts = items.map(item => ({ before: item, after: item }));
    for (const change of changes) {
      if (change.old < 0) parts.push({ after: change.new, mark: "added" });
      else Object.assign(parts[change.old], { after: change.new, mark: change.new ? "changed" : "removed" });
    }
    return standalone ? parts.filter(p => p.after).map(p => ({ before: p.after, after: p.after, labelAt: p.before?.labelAt })) : parts;
  };

  const initial = delta.initial ?? automaton.initial;
  const locations = overlay(automaton.locations, delta.locations).map(part => {
    const { id, at } = part.before ?? part.after, { name, kind } = part.after ?? part.before;
    const location = { ...part, id, at, kind, title: name ?? "_" + id, initial: id === initial, wasInitial: id === (standalone ? initial : automaton.initial) };
    if (location.initial !== location.wasInitial) location.mark ??= "changed";
    location.labels = labelsOf(location, locationLabels);
    return location;
  });

  const withId = new Map(locations.map(l => [l.id, l]));
  const ends = edge => ({ source: withId.get(edge.source), target: withId.get(edge.target), nails: edge.nails ?? [] });
  const edges = overlay(automaton.edges, delta.edges).flatMap(part => {
    const edge = { ...part, ...ends(part.before ?? part.after), labels: labelsOf(part, edgeLabels) };
    if (part.mark !== "changed" || part.before.source === part.after.source && part.before.target === part.after.target) return [edge];
    // An edge that has moved leaves a trace where it was, and takes its labels along.
    const trace = { ...edge, labels: [], mark: "removed", isTrace: true };
    return [trace, { ...edge, ...ends(part.after), nails: [], trace, labels: edge.labels.map(label => ({ ...label, at: undefined })) }];
  });
  return { name: automaton.name, standalone, locations, edges };
}

// labelsOf returns a part's labels. Each has runs of text, the same in lines, and a size.
function labelsOf({ before, after, labelAt = before?.labelAt }, kinds) {
  return kinds.filter(kind => before?.[kind] || after?.[kind]).map(kind => {
    const runs = wordDiff(before?.[kind] ?? "", after?.[kind] ?? "");
    const lines = [[]];
    for (const { text, mark } of runs) {
      text.split("\n").forEach((piece, i) => {
        if (i > 0) lines.push([]);
        lines.at(-1).push({ text: piece.replaceAll("\t", " "), mark });
      });
    }
    const width = Math.max(...lines.map(line => textWidth(line.map(run => run.text).join(""), kind === "name")));
    return { kind, runs, lines, width, height: lines.length * lineHeight, at: labelAt?.[kind], edited: runs.some(run => run.mark) };
  });
}

// wordDiff returns two texts as one: what they start and end with, and both middles.
function wordDiff(before, after) {
  if (before === after) return [{ text: before }];
  const [a, b] = [before, after].map(text => text.match(/\w+|[<>=!:&|]+|[^]/gu) ?? []);
  const shorter = Math.min(a.length, b.length);
  let start = 0, end = 0;
  while (start < shorter && a[start] === b[start]) start++;
  while (start + end < shorter && a.at(-1 - end) === b.at(-1 - end)) end++;
  const [lost, gained] = [a, b].map(words => words.slice(start, words.length - end).join(""));
  return [
    { text: a.slice(0, start).join("") },
    { text: lost, mark: "removed" },
    { text: lost && gained && "→" },
    { text: gained, mark: "added" },
    { text: a.slice(a.length - end).join("") },
  ].filter(run => run.text);
}

const [plainRuler, boldRuler] = ["normal", "bold"].map(weight =>
  Object.assign(document.createElement("canvas").getContext("2d"), { font: `${weight} ${fontSize}px ${fontFamily}` }));
const textWidth = (text, bold) => (bold ? boldRuler : plainRuler).measureText(text).width;

const sum = numbers => numbers.reduce((total, n) => total + n, 0);
const blockWidth = labels => Math.max(0, ...labels.map(label => label.width));
const blockHeight = labels => sum(labels.map(label => label.height));

// stack puts labels one below the other, from a top left corner.
function stack(labels, [x, y]) {
  for (const label of labels) {
    label.at = [x, y];
    y += label.height;
  }
}
