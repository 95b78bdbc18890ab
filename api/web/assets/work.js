// How a document is shown, wherever it is mentioned.

import { h, outsideLink } from "./dom.js";
import { clipped, licenseName, nameOf, readableDate, tierName } from "./format.js";

/** @import { Child } from "./dom.js" */

/** @param {Work} work */
export function titleLink(work) {
  return outsideLink(nameOf(work), work.url);
}

/** @param {Work} work */
export function byline(work) {
  const parts = [
    work.publisher,
    work.author !== work.publisher && work.author,
    work.date && readableDate(work.date).replaceAll(" ", "\u00a0"),
  ];
  return h(
    "p",
    { class: "byline" },
    parts.map((part) => part && h("span", {}, h("bdi", {}, clipped(part)))),
  );
}

/** @param {Work} work */
export function address(work) {
  return work.url && h("p", { class: "address" }, h("bdi", {}, clipped(work.url)));
}

/**
 * @param {LicensedWork} work
 * @param {Child} name
 */
export function terms(work, name = h("bdi", {}, licenseName(work.license))) {
  const tier = tierName(work.tier);
  return h(
    "p",
    { class: "terms" },
    h("span", { class: "tier", "data-tier": work.tier }, tier),
    " ",
    licenseName(work.license) !== tier && name,
  );
}

/**
 * An item of a list of documents.
 * @param {Work} work
 * @param {...(Child | Child[])} more
 */
export function listed(work, ...more) {
  return h("li", {}, h("p", { class: "title" }, titleLink(work)), byline(work), address(work), ...more);
}
