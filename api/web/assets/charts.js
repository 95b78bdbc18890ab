// Figures and charts. Every value is also there as text.

import { h } from "./dom.js";
import { number } from "./format.js";

/** @import { Child } from "./dom.js" */

/** @param {[value: number, label: string][]} entries */
export function figures(entries) {
  return h(
    "div",
    { class: "figures" },
    entries.map(([value, label]) => h("p", {}, h("strong", {}, number(value)), ` ${label}`)),
  );
}

/**
 * @param {string} title
 * @param {{ label: Child, value: number }[]} entries
 */
export function bars(title, entries) {
  const most = Math.max(...entries.map(({ value }) => value));
  const rows = entries.map(({ label, value }) => {
    const bar = h("span", { class: "bar" });
    bar.style.width = `${(100 * value) / most}%`;
    return h("tr", {}, h("th", { scope: "row" }, label), h("td", {}, bar), h("td", { class: "number" }, number(value)));
  });
  return h("section", { class: "panel" }, h("h2", {}, title), h("table", { class: "bars" }, h("tbody", {}, rows)));
}

/**
 * @param {string} title
 * @param {{ label: string, value: number }[]} entries in order of time
 */
export function timeline(title, entries) {
  const most = Math.max(...entries.map(({ value }) => value));
  const columns = entries.map(({ label, value }) => {
    const column = h("span", { class: value > 0 ? "bar" : "", title: `${label}: ${number(value)}` });
    column.style.height = `${(100 * value) / most}%`;
    return column;
  });
  const ends = h("p", { class: "axis" }, h("span", {}, entries[0].label), h("span", {}, entries.at(-1)?.label));
  return h(
    "figure",
    { class: "timeline", role: "img", "aria-label": title },
    h("p", { class: "axis" }, number(most)),
    h("div", {}, columns),
    ends,
  );
}

/**
 * @param {string[]} headers
 * @param {[Child, ...number[]][]} rows
 */
export function table(headers, rows) {
  const head = h(
    "tr",
    {},
    headers.map((header, i) => h("th", { scope: "col", class: i > 0 && "number" }, header)),
  );
  const body = rows.map(([name, ...values]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, name),
      values.map((value) => h("td", { class: "number" }, number(value))),
    ),
  );
  return h("table", { class: "figures-table" }, h("thead", {}, head), h("tbody", {}, body));
}
