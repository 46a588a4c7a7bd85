// The view of one member: its drawing, and beside it all that is known of it.

const referenceTitle = { base: "the base", consensus: "what most files have in common", member: data.reference.name }[data.reference.kind];

function memberView(member) {
  const edited = member.deltas ?? [], lines = (member.lines ?? []).map(i => data.lines[i]);
  const gone = lines.filter(line => line.place === "Templates" && !line.added).map(line => line.text);
  const elsewhere = new Set([...gone, ...edited.map(delta => data.automata[delta.automaton].name)]);
  const deltas = [...edited, ...referenceDeltas().filter(delta => !elsewhere.has(data.automata[delta.automaton].name))];
  const figure = member.unread ? undefined : new Figure(deltas);
  const element = html("article", { class: "member" },
    html("div", { class: "title" }, html("h1", {}, member.name), badge(member.status), html("p", {}, member.description)),
    figure?.element ?? faint(`There is nothing to draw: ${member.status === "invalid" ? "this file was not read as a model" : "the run ended first"}.`),
    html("aside", {}, fateSection(member), uncheckedSection(member), !member.unread && editSection(edited, lines), witnessSection(member), classSection(member)));
  return { element, figure };
}

const memberLink = member => html("a", { href: linkTo(member) }, member.name);

const abortNote = member => note(member.aborts && "It can abort.");
const looseNote = member => note(member.loose && "Pruning left it undecided, so it may yet be dropped.");

function uncheckedSection({ unchecked = [], untraced }) {
  const items = [...unchecked.map(i => html("code", {}, data.unchecked[i])), ...untraced ? ["some traces"] : []];
  return items.length > 0 && section("Unchecked", longList(items, item => html("li", {}, item)));
}

function fateSection(member) {
  const kept = member.peers[0];
  switch (member.status) {
    case "killed":
      return section("Killed by", longList(member.killers, killer => html("li", {}, killerLink(killer))), abortNote(member), looseNote(member));
    case "survived":
      return section("Survived", html("p", {}, "Nothing kills it."),
        note(member.timeLock && "It can stop time, which the base cannot."), abortNote(member), looseNote(member));
    case "duplicate":
      return section("Dropped", html("p", {}, "It is bisimilar to ", memberLink(kept), " ", badge(kept.status)));
    case "equivalent":
      return section("Dropped", html("p", {}, "It is bisimilar to the base."));
    case "invalid":
      return section("Invalid", note(member.reason));
    case "undecided":
      return section("Undecided, so kept", note(member.reason), abortNote(member));
  }
}

function editSection(deltas, lines) {
  const items = deltas.map(sceneOf).flatMap(scene => scene.standalone
    ? [() => html("li", {}, `Template ${scene.name} is mostly its own, so it is drawn without marks.`)]
    : [...scene.locations, ...scene.edges].filter(part => part.mark && !part.isTrace).map(part => () => partItem(scene, part)));
  for (const place of new Set(lines.map(line => line.place))) {
    items.push(() => html("li", {}, place, lineDiff(lines.filter(line => line.place === place))));
  }
  return section("Edit", data.reference.kind !== "base" && faint(`Against ${referenceTitle}.`),
    items.length ? longList(items, item => item(), html("ul", { class: "edit" })) : faint("Its templates and declarations are the same."));
}

const runElement = ({ text, mark }) => mark ? html(mark === "added" ? "ins" : "del", { class: mark }, text) : text;
const diffRow = (kind, runs) => html("code", {}, kind && html("span", { class: "faint" }, kind + " "), runs.map(runElement));

function partItem(scene, part) {
  const rows = part.labels.filter(label => label.edited).map(label => diffRow(label.kind, label.runs));
  const compare = (kind, before, after) => before !== after && rows.push(diffRow(kind, wordDiff(before, after)));
  const was = part.trace ?? part;
  if (part.source) {
    compare("source", was.source.title, part.source.title);
    compare("target", was.target.title, part.target.title);
  } else if (part.mark !== "removed") {
    compare("kind", part.before?.kind ?? "plain", part.after.kind ?? "plain");
    compare("", part.wasInitial ? "initial" : "", part.initial ? "initial" : "");
  }
  const title = part.source ? `${was.source.title} → ${was.target.title}` : `location ${part.title}`;
  return html("li", {}, badge(part.mark), ` ${scene.name}: ${title}`, rows);
}

function lineDiff(lines) {
  if (lines.length === 2 && !lines[0].added && lines[1].added) return diffRow("", wordDiff(lines[0].text, lines[1].text));
  return lines.map(({ text, added, omitted }) => diffRow("", [{ text: text ?? `and ${plural(omitted, "more line")}`, mark: added ? "added" : "removed" }]));
}

function witnessSection(member) {
  const owner = member.status === "duplicate" ? member.peers[0] : member, { witness } = owner;
  if (!witness) return owner.noWitness && section("Witness", faint(`None is known: ${owner.noWitness}.`));
  const reading = data.compared.open && data.compared.closed && (witness.open ? `, with ${data.compared.open} alone and open` : ", in the whole system");
  return section("Witness",
    html("p", {}, "Only ", html("b", {}, witness.holder ? "the mutant" : "the base"), " can do this", reading, "."),
    owner !== member && witness.holder === 1 && faint(`The edges are those of ${owner.name}.`),
    timeline(witness));
}

// moves splits a step's edges by process. A comma may also be one between a process's arguments.
const moves = (edges = "") => edges.replaceAll(" -> ", " → ").split(/, (?![^(]*\))/);

function timeline({ steps, then }) {
  const items = [];
  let now = 0n;
  const add = (kind, time, ...content) => items.push(html("li", { class: kind }, html("time", {}, time), html("div", {}, content)));
  steps.map(i => data.steps[i]).forEach(({ delay, action, edges, omitted }, i) => {
    now += parseTime(delay);
    if (omitted) add("gap", "", `${plural(omitted, "step")} left out`);
    else if (delay !== "0") add("wait", !action && !then && i === steps.length - 1 && timeText(now), `wait ${delay}`);
    if (action) add("action", timeText(now), html("code", {}, action), moves(edges).map(move => html("small", {}, move)));
  });
  if (then) add("then", timeText(now), html("small", {}, "be in a state where"), html("code", {}, then));
  return html("ol", { class: "timeline" }, items);
}

// Times are exact decimals, which floating point would round.
const timePlaces = 18;

function parseTime(text) {
  const [whole, fraction = ""] = text.split(".");
  return BigInt(whole + fraction.padEnd(timePlaces, "0"));
}

function timeText(time) {
  const digits = String(time).padStart(timePlaces + 1, "0");
  return `${digits.slice(0, -timePlaces)}.${digits.slice(-timePlaces)}`.replace(/\.?0*$/, "");
}

function classSection(member) {
  const others = member.peers.filter(peer => peer !== member);
  const title = member.status === "equivalent" ? "Also equivalent" : member.status === "duplicate" ? "In the same class" : "Duplicates";
  return others.length > 0 && section(`${title} (${number(others.length)})`,
    longList(others, peer => html("li", {}, memberLink(peer), peer.description && html("div", { class: "faint" }, peer.description))));
}
