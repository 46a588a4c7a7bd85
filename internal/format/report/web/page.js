// The list with its filters, the keyboard, and the link between address and view.

const rowHeight = 50;
const filters = Object.fromEntries(["search", "operator", "status", "killer"].map(id => [id, byId(id)]));
const membersByName = new Map(data.members.map(member => [member.name, member]));
let listed = [], chosen, figure;

// link gives each member the members of its class and its killers.
function link() {
  const classes = [];
  for (const member of data.members) {
    member.peers = member.class < 0 ? [] : classes[member.class] ??= [];
    member.peers.push(member);
    member.killers = [];
    member.group = member.operator.includes("+") ? "second order" : member.operator;
    member.words = `${member.name} ${member.operator} ${member.status} ${member.description ?? ""} ${member.reason ?? ""}`.toLowerCase();
  }
  data.killers?.forEach((killer, i) => {
    let position = 0;
    killer.key = String(i);
    killer.kills = (killer.gaps ?? []).map(gap => data.members[position += gap]);
    for (const member of killer.kills) member.killers.push(killer);
  });
}

function setFilters(values) {
  for (const [id, input] of Object.entries(filters)) input.value = values[id] ?? "";
  applyFilters();
}

function applyFilters() {
  const { search, operator, status, killer } = Object.fromEntries(Object.entries(filters).map(([id, input]) => [id, input.value]));
  const words = search.toLowerCase().split(/\s+/);
  const wanted = status === "kept" ? ["kept", "killed", "survived", "undecided"] : [status];
  listed = (killer ? data.killers[killer].kills : data.members).filter(member =>
    (!operator || member.group === operator) && (!status || wanted.includes(member.status)) && words.every(word => member.words.includes(word)));
  const isFiltered = Boolean(search || operator || status || killer);
  byId("count").textContent = (isFiltered ? `${number(listed.length)} of ` : "") + plural(data.members.length, "mutant");
  byId("clear").hidden = !isFiltered;
  byId("rows").style.height = `${listed.length * rowHeight}px`;
  byId("list").scrollTop = 0;
  drawRows();
}

// drawRows makes elements only for the rows in sight.
function drawRows() {
  const { scrollTop, clientHeight } = byId("list"), spare = 5;
  const first = Math.max(0, Math.floor(scrollTop / rowHeight) - spare), end = Math.ceil((scrollTop + clientHeight) / rowHeight) + spare;
  byId("rows").replaceChildren(...listed.slice(first, end).map((member, i) =>
    html("a", { class: "row", href: linkTo(member), style: `top: ${(first + i) * rowHeight}px; height: ${rowHeight}px`, "aria-current": member === chosen || undefined },
      html("b", {}, member.name), badge(member.status), html("small", {}, member.description ?? member.reason ?? member.operator))));
}

function memberInAddress() {
  const name = location.hash.slice(1);
  try {
    return membersByName.get(decodeURIComponent(name));
  } catch {
    return membersByName.get(name); // typed by hand, with a bare "%"
  }
}

// show shows a member, or without one the summary.
function show(member) {
  const view = member ? memberView(member) : summaryView();
  chosen = member;
  figure = view.figure;
  document.title = `${member?.name ?? byId("subject").textContent} – muppa`;
  byId("main").replaceChildren(view.element);
  byId("main").scrollTop = 0;
  figure?.show(0);
  const list = byId("list"), top = listed.indexOf(member) * rowHeight;
  if (top >= 0) {
    const nearest = Math.min(top, Math.max(list.scrollTop, top + rowHeight - list.clientHeight));
    list.scrollTop = Math.abs(nearest - list.scrollTop) > rowHeight ? top - (list.clientHeight - rowHeight) / 2 : nearest;
  }
  drawRows();
}

// step moves along the list. It leaves no trail in the browser's history.
function step(rows) {
  const member = listed[Math.max(0, Math.min(listed.length - 1, listed.indexOf(chosen) + rows))];
  if (!member || member === chosen) return;
  location.replace(linkTo(member));
  show(member);
}

function press(event) {
  const { key, target } = event, isTyping = target === filters.search;
  if (event.ctrlKey || event.metaKey || event.altKey || target.tagName === "SELECT" && key !== "Escape" && key !== "/") return;
  if (isTyping && !["ArrowDown", "ArrowUp", "Enter", "Escape"].includes(key)) return;
  const rows = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1, PageDown: 10, PageUp: -10, Home: -Infinity, End: Infinity }[key];
  if (isTyping && !rows) {
    if (key === "Enter") step(0);
    target.blur();
  } else if (key === "Escape") location.hash = "";
  else if (key === "/") filters.search.focus();
  else if (rows && (chosen || Math.abs(rows) === 1)) step(rows);
  else if (!figure?.press(key)) return;
  event.preventDefault();
}

function start() {
  link();
  const option = (value, text = value) => html("option", { value }, text);
  fill(filters.operator, {}, data.tallies.slice(0, -1).map(tally => option(tally.operator)));
  fill(filters.status, {}, [...new Set(["kept", ...statuses])].map(status => option(status)));
  fill(filters.killer, {}, (data.killers ?? []).map(killer => option(killer.key, killer.name.slice(0, 80))));
  filters.killer.hidden = !data.killers;
  byId("subject").textContent = data.reference.kind === "base" ? data.reference.name : plural(data.members.length, "file");
  byId("headline").textContent = headline();

  for (const input of Object.values(filters)) input.addEventListener("input", applyFilters);
  byId("clear").addEventListener("click", () => setFilters({}));
  byId("list").addEventListener("scroll", drawRows);
  addEventListener("resize", () => {
    drawRows();
    figure?.reset();
  });
  addEventListener("keydown", press);
  addEventListener("hashchange", () => memberInAddress() !== chosen && show(memberInAddress()));
  applyFilters();
  show(memberInAddress());
}

start();
