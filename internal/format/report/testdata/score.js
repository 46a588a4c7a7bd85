// A score of the level crossing, opened at the address of one mutant.
async function test() {
  expect("the mutant in the address", texts("h1"), ["cxs-Gate-e2-1"]);
  expect("its row", texts(".row[aria-current] b"), ["cxs-Gate-e2-1"]);
  expect("its template", one("figure select").value, "Gate");
  expect("its marks", marks(), ["edge changed"]);
  expect("its guard", [texts("svg tspan.removed"), texts("svg tspan.added")], [["2"], ["1"]]);
  expect("the model's coordinates", all("svg .location").map(g => ["cx", "cy"].map(a => Number(g.querySelector("circle").getAttribute(a)))), want.gate);
  expect("its killers", texts("aside .link code"), want.killers);
  expect("its witness's holder", texts("aside p b"), ["the mutant"]);
  expect("its witness's end", one(".timeline li:last-child").textContent.includes("Gate: Lowering → Closed"));
  const waited = texts(".timeline .wait div").reduce((time, text) => time + Number(text.slice("wait ".length)), 0);
  expect("its witness's time", Number(texts(".timeline time").at(-1)), waited);

  const view = () => one("svg > g").transform.baseVal.consolidate().matrix, { a: scale, e: x } = view();
  for (const [type, clientX] of [["pointerdown", 500], ["pointermove", 540], ["pointerup", 540], ["pointermove", 900]]) {
    one("svg").dispatchEvent(new PointerEvent(type, { clientX, pointerId: 1 }));
  }
  expect("a drag", Math.round(view().e - x), 40);
  one("svg").dispatchEvent(new WheelEvent("wheel", { deltaY: -100, ctrlKey: true }));
  expect("the wheel zooms in", view().a > scale);
  hit("f");
  expect("fitting again", [view().a, view().e], [scale, x]);
  hit("-");
  expect("a key zooms out", view().a < scale);

  await navigate(() => hit("Escape"));
  expect("the totals", texts(".operators tr:last-child td").slice(0, 2), ["total", String(want.members)]);
  expect("the kills", texts(".killers td:nth-child(3)"), want.kills.map(n => n ? String(n) : "nothing"));
  one(".killers td .link").click();
  expect("the first requirement's list", one("#count").textContent, `${want.kills[0]} of ${want.members} mutants`);
  one(".totals .survived").click();
  const visited = [];
  walk(name => {
    visited.push(name);
    expect(`${name} has a witness`, all(".timeline li").length > 0);
  });
  expect("the survivors", visited, want.survivors);

  one("#clear").click();
  hit("/");
  expect("the focus", document.activeElement.id, "search");
  enter("#search", "REMOVE  gate lowering");
  enter("#operator", "smi");
  expect("a search within an operator", texts(".row b"), ["smi-Gate-Lowering"]);
  await navigate(() => one(".row").click());
  expect("a removed location", marks(), ["edge removed", "edge removed", "edge removed", "location removed"]);
  await navigate(() => one("aside p a").click());
  expect("the duplicates of the mutant that it duplicates", texts("aside li a").includes("smi-Gate-Lowering"));
  enter("#status", "killed");
  enter("#search", "no such thing");
  expect("an empty list", texts(".row"), []);

  await visit("tad-Gate-Open-Closed");
  expect("an added edge", marks(), ["edge added"]);
  expect("its new channel", texts(".edit ins").some(text => text.includes("broadcast chan")));
}
