// A pool of files without coordinates, full of markup, and some that are no model.
async function test() {
  const apart = (a, b) => a.right <= b.left + 1 || b.right <= a.left + 1 || a.bottom <= b.top + 1 || b.bottom <= a.top + 1;
  let shown = "";
  walk(name => {
    shown += one("main").textContent;
    expect(`${name} injects nothing`, window.injected === undefined);
    const boxes = all("svg .labels text, svg .location").map(element => element.getBoundingClientRect());
    expect(`${name} has its labels and locations apart`, boxes.every((a, i) => boxes.slice(i + 1).every(b => apart(a, b))));
    const lines = all("svg .line").map(path => path.getAttribute("d"));
    expect(`${name} has a line for each edge`, new Set(lines).size, lines.length);
  });
  for (const text of [`<\/script><img id="injected" src=x> &amp;`, "<\!--<script>", "_<b id='injected'>", "<script>window.injected = true<\/script>"]) {
    expect(`${text} is shown`, shown.includes(text));
  }
  await visit(want.unreadable);
  expect("an unreadable file", [texts("h1"), texts(".title .badge"), all("svg").length], [[want.unreadable], ["invalid"], 0]);
  expect("its fault", one(".note").textContent.includes("cut short"));
  await visit("ill-typed");
  expect("an ill-typed file is drawn", [texts(".title .badge"), marks()], [["invalid"], ["edge changed"]]);
}
