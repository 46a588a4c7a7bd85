// The first view: the result, what was compared, and the tables. Each count filters the list.

const total = data.tallies.at(-1);
const statuses = [...data.scored ? ["killed", "survived"] : ["kept"], "undecided", "duplicate", "equivalent", "invalid"];
const headline = () => data.headline ?? `${number(total.kept)} of ${plural(total.members, "mutant")} kept`;

function summaryView() {
  const figure = data.reference.size ? new Figure(referenceDeltas()) : undefined;
  const element = html("article", { class: "summary" },
    html("h1", {}, headline()),
    statusBar(total),
    html("p", { class: "totals" }, statuses.filter(status => total.count[status]).map(status =>
      html("button", { class: `badge ${status}`, click: () => setFilters({ status }) }, `${number(total.count[status])} ${status}`))),
    note(data.stopped && `This report is incomplete: ${data.stopped}.`),
    note(data.timeLock && "The base can stop time, and meets every deadline there for nothing. muppa verify shows the run."),
    longList(data.compared.warnings ?? [], warning => html("li", {}, note(warning))),
    section("Comparison", comparisonList()),
    section("By operator", operatorTable()),
    data.killers && total.kept > 0 && section("What each requirement or trace kills", killerTable()),
    figure && section(referenceTitle, figure.element));
  return { element, figure };
}

function comparisonList() {
  const { open, closed, observed, skipped = [] } = data.compared, { models, pairs, checks } = data.stats;
  const readings = [open && `process ${open}, alone and open`, closed && "the whole system, as UPPAAL runs it"].filter(Boolean);
  const entry = (term, ...details) => [html("dt", {}, term), html("dd", {}, details)];
  return html("dl", {},
    entry("Compared", readings.join("; and ") || "nothing"),
    entry("Observed", "delays, actions", (observed ?? []).map(name => [", ", html("code", {}, name)])),
    skipped.length > 0 && entry("Skipped", skipped.map(q => html("div", {}, html("code", {}, q.query), `: ${q.reason}`))),
    entry("Work", `${plural(models, "model")}, ${plural(pairs, "pair")}: ${plural(checks, "check")}`),
    data.reference.kind !== "base" && entry("Base", "unknown, so no mutant is equivalent or has a witness; --base names it"));
}

function statusBar({ count }) {
  return html("div", { class: "bar" }, statuses.filter(status => count[status]).map(status =>
    html("span", { class: status, style: `flex: ${count[status]}`, title: `${number(count[status])} ${status}` })));
}

const tableRow = (tag, cells) => html("tr", {}, cells.map(cell => html(tag, {}, cell)));
const filterLink = (content, filters) => html("button", { class: "link", click: () => setFilters(filters) }, content);
const countLink = (n, filters) => n ? filterLink(number(n), filters) : html("span", { class: "faint" }, "0");
const killerLink = killer => filterLink(html("code", {}, killer.name), { killer: killer.key });

function operatorTable() {
  const columns = ["equivalent", "duplicate", "invalid", "undecided", ...data.scored ? ["killed", "survived"] : []];
  return html("table", { class: "operators" },
    tableRow("th", ["operator", "generated", ...columns, "kept", ...data.scored ? ["score"] : [], ""]),
    data.tallies.map(tally => {
      const operator = tally === total ? "" : tally.operator;
      return tableRow("td", [
        tally.operator, countLink(tally.members, { operator }),
        ...columns.map(status => countLink(tally.count[status], { operator, status })),
        countLink(tally.kept, { operator, status: "kept" }), ...data.scored ? [tally.score] : [], statusBar(tally),
      ]);
    }));
}

function killerTable() {
  const table = html("table", { class: "killers" }, tableRow("th", ["requirement or trace", "on the base", "kills", "kills alone"]));
  return longList(data.killers, killer => tableRow("td", [killerLink(killer), killer.onBase, killsCell(killer), aloneCell(killer)]), table);
}

function killsCell({ kills, atLeast, key }) {
  if (!kills.length && !atLeast) return html("span", { class: "badge undecided" }, "nothing");
  return [atLeast && "at least ", countLink(kills.length, { killer: key })];
}

// aloneCell counts the mutants that it kills and that all else is proved not to kill.
function aloneCell({ kills, atLeast }) {
  const single = kills.filter(member => member.killers.length === 1);
  const proved = single.filter(member => !member.unchecked && !member.untraced);
  return [(atLeast || proved.length < single.length) && "at least ", number(proved.length)];
}
