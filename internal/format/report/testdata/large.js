// Thousands of mutants.
async function test() {
  expect("the count", one("#count").textContent, `${want.members.toLocaleString("en")} mutants`);
  hit("ArrowDown");
  hit("End");
  expect("the last mutant", [texts("h1"), texts(".row[aria-current] b")], [[want.last], [want.last]]);
  expect("only the rows in sight exist", all(".row").length < 50);
  const frame = one("svg").getBoundingClientRect(), edit = one("svg .edge.marked").getBoundingClientRect();
  expect("the edit is in sight", edit.left >= frame.left && edit.right <= frame.right && edit.top >= frame.top && edit.bottom <= frame.bottom);
  enter("#search", want.last);
  expect("a search", texts(".row b"), [want.last]);
}
