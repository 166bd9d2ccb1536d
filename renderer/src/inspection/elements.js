// The frame's data, and makers of elements. Every name goes in as a text node, never as markup.
"use strict";
const frame = JSON.parse(document.getElementById("frame").textContent);
const { passes, resources } = frame;

const maker = create => (tag, attributes, ...children) => {
  const node = create(tag);
  Object.entries(attributes).forEach(([key, value]) => node.setAttribute(key, value));
  node.append(...children.flat(Infinity));
  return node;
};
const html = maker(tag => document.createElement(tag));
const svg = maker(tag => document.createElementNS("http://www.w3.org/2000/svg", tag));

const sum = numbers => numbers.reduce((all, number) => all + number, 0);
const mib = bytes => bytes < 2 ** 20 ? `${(bytes / 1024).toFixed(1)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
const ms = time => time === null ? "unknown" : `${time.toFixed(3)} ms`;
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const whole = count => count == null ? "" : count.toLocaleString("en");
const number = text => html("td", { class: "number" }, text);
const cells = row => row.map(cell => cell.tagName === "TD" ? cell : html("td", {}, cell));
const table = (heads, rows) => html("table", {},
  html("tr", {}, heads.map(head => html("th", {}, head))), rows.map(row => html("tr", {}, cells(row))));
const folded = (title, heads, rows) => rows.length ? html("details", {}, html("summary", {}, title), table(heads, rows)) : [];

// A table with a filter, which a click on a heading sorts. A column is its heading, an item's value, and its cell.
function sortable(id, items, columns) {
  const body = html("tbody", {}), filter = html("input", { type: "search", placeholder: "Filter", "aria-label": "Filter" });
  const cellOf = (item, [, value, cell]) => cell?.(item) ?? (typeof value(item) === "string" ? value(item) : number(whole(value(item))));
  let order = items;
  const fill = () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    const textOf = item => columns.map(([, value]) => value(item)).filter(own => typeof own === "string").join(" ").toLowerCase();
    const shown = order.filter(item => words.every(word => textOf(item).includes(word)));
    body.replaceChildren(...shown.map(item => html("tr", {}, cells(columns.map(column => cellOf(item, column))))));
  };
  const heads = columns.map(([title, value]) => {
    const head = html("th", {}, html("button", {}, title));
    head.onclick = () => {
      const isText = typeof value(items[0]) === "string", last = head.getAttribute("aria-sort");
      const rises = last ? last === "descending" : isText;
      heads.forEach(other => other.removeAttribute("aria-sort"));
      head.setAttribute("aria-sort", rises ? "ascending" : "descending");
      const compare = (a, b) => isText ? value(a).localeCompare(value(b)) : (value(a) ?? 0) - (value(b) ?? 0);
      order = items.toSorted((a, b) => rises ? compare(a, b) : compare(b, a));
      fill();
    };
    return head;
  });
  filter.oninput = fill;
  fill();
  return html("div", { id, class: "wide sortable" }, filter, html("table", {}, html("thead", {}, html("tr", {}, heads)), body));
}
