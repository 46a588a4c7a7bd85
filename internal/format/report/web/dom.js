// The data, and helpers that make elements. Text only ever becomes text nodes.

const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

// fill gives an element attributes, listeners (the functions among them) and children.
// Children may be nested in arrays; those that are false, empty or missing are left out.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child) element.append(child);
  }
  return element;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const number = n => n.toLocaleString("en");
const plural = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const badge = word => html("span", { class: `badge ${word}` }, word);
const faint = text => html("p", { class: "faint" }, text);
const note = text => text && html("p", { class: "note" }, text);
const section = (title, ...children) => [html("h2", {}, title), children];
const linkTo = member => "#" + encodeURIComponent(member.name);

// longList shows the first items, and more on demand.
function longList(items, render, container = html("ul")) {
  const batch = 50;
  let shown = 0;
  const more = html("button", { class: "link", click: extend });
  function extend() {
    const next = items.slice(shown, 3 * shown + batch);
    shown += next.length;
    fill(container, {}, next.map(render));
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    more.hidden = shown === items.length;
  }
  extend();
  return [container, more];
}
