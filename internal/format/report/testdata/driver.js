// What the browser tests share. They use the page as a reader does, through its elements.

const all = selector => [...document.querySelectorAll(selector)];
const one = selector => document.querySelector(selector);
const texts = selector => all(selector).map(element => element.textContent);
const failures = [];
let checks = 0;
addEventListener("error", event => failures.push(event.message));

function expect(what, got, want = true) {
  checks++;
  if (JSON.stringify(got) !== JSON.stringify(want)) failures.push(`${what}: got ${JSON.stringify(got)}, want ${JSON.stringify(want)}`);
}

function enter(selector, value) {
  one(selector).value = value;
  one(selector).dispatchEvent(new Event("input"));
}

const hit = (key, target = document.body) => target.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));

// navigate does something that changes the address, and waits for the page to follow.
function navigate(action) {
  return new Promise(resolve => {
    const before = location.href;
    addEventListener("hashchange", event => event.oldURL === before && resolve());
    action();
  });
}

const visit = name => navigate(() => location.hash = encodeURIComponent(name));
const marks = () => all("svg .edge.marked, svg .location.marked").map(g => g.getAttribute("class").replace(" marked", "")).sort();

// walk shows the listed mutants, from the first, and calls check on each.
function walk(check) {
  hit("Home");
  if (!one(".member")) hit("ArrowDown");
  for (let last; last !== location.hash; hit("ArrowDown")) {
    last = location.hash;
    const name = one("h1").textContent;
    expect(`${name} has numbers for coordinates`, !/NaN|undefined|Infinity/.test(one("svg")?.innerHTML ?? ""));
    check(name);
  }
}

async function run(test) {
  try {
    await test();
  } catch (error) {
    failures.push(error.stack);
  }
  document.body.textContent = "RESULT " + encodeURIComponent(JSON.stringify({ checks, failures })) + " ";
}
