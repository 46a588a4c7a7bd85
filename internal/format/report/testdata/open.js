// A score with checks left open. want.killers names a mutant with one, and one that aborts.
async function test() {
  expect("the headline", texts("h1"), ["Score 75.0% to 100.0%: 3 of 4 kept mutants killed, 1 undecided"]);
  expect("the operator's range", texts(".operators td").includes("75.0% to 100.0%"));
  expect("the killers", texts(".killers td:nth-child(1)"), ["first", "second", "idle", "(aborts)"]);
  expect("the kills", texts(".killers td:nth-child(3)"), ["at least 2", "at least 0", "nothing", "at least 1"]);
  expect("the kills alone", texts(".killers td:nth-child(4)"), ["at least 1", "at least 0", "0", "at least 1"]);
  await visit(want.killers[0]);
  expect("what is unchecked", [texts("aside h2").slice(0, 2), texts("aside li > code")[0]], [["Killed by", "Unchecked"], "second"]);
  await visit(want.killers[1]);
  expect("an abort", [texts("aside .link code"), texts("aside .note")], [["(aborts)"], ["It can abort."]]);
}
