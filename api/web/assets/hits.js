// The documents that a look-up finds, with their facets.

import { get, may, me } from "./api.js";
import { button, row } from "./controls.js";
import { addressOf, h, note } from "./dom.js";
import { openForget } from "./forget.js";
import { clipped, counted, licenseName, number, splitAddress, tierName } from "./format.js";
import { listed, terms } from "./work.js";

/** @typedef {Record<string, string>} Lookup the parameters of the view's address */

const pageSize = 20;
const shownPerFacet = 8;

/** @type {ReadonlyArray<{ parameter: string, list: keyof Breakdown, title: string, name: (value: string) => string }>} */
export const facets = [
  { parameter: "tier", list: "tiers", title: "Licence terms", name: tierName },
  { parameter: "publisher", list: "publishers", title: "Publisher", name: clipped },
  { parameter: "domain", list: "domains", title: "Website", name: clipped },
  { parameter: "license", list: "licenses", title: "Licence", name: licenseName },
  { parameter: "year", list: "years", title: "Year", name: clipped },
];

/**
 * What the user may have meant, likeliest first: "example.org" is a website, but "Node.js" a title.
 * @param {Lookup} lookup
 * @returns {Record<string, string>[]}
 */
function readings({ q = "", in: place = "" }) {
  const { host, path } = splitAddress(q);
  const within = (/** @type {string} */ words) => ({ q: `${place}:"${words.replaceAll(/["“”]/g, " ")}"` });
  if (!host || !["", "url", "domain"].includes(place)) return [place ? within(q) : { q }];
  if (place === "domain" || !path) return [{ domain: host }, place ? within(host) : { q }];
  return [{ url: q }, { q: `url:"${host}/${path.replace(/[?#].*/, "")}"` }];
}

/**
 * @param {Lookup} lookup
 * @param {() => void} changed is called after a document is forgotten
 * @param {AbortSignal} signal
 */
export async function search(lookup, changed, signal) {
  const offset = Math.max(Number.parseInt(lookup.offset, 10) || 0, 0);
  const filters = Object.fromEntries(facets.map(({ parameter }) => [parameter, lookup[parameter]]).filter(([, value]) => value));
  const page = { limit: String(pageSize), offset: String(offset) };
  /** @type {Promise<{ tier: string, allows: string }[]>} */
  const tiers = get("tiers", {}, signal);
  const first = async () => {
    for (const reading of lookup.q ? readings(lookup) : [{}]) {
      /** @type {Hits} */
      const found = await get("documents", { ...reading, ...filters, ...page }, signal);
      if (found.total > 0) return found;
    }
    return null;
  };
  const [found, allowed] = await Promise.all([first(), tiers]);
  const chosen = row(
    facets.map(({ parameter, title, name }) => {
      const href = addressOf("lookup", { ...lookup, [parameter]: "", offset: "" });
      return (
        lookup[parameter] &&
        h("a", { class: "chip", href, title: "Remove this filter" }, `${title}: `, h("bdi", {}, name(lookup[parameter])), " ✕")
      );
    }),
  );
  if (!found) {
    const advice = `No document in “${me.corpus.name}” is listed that way. A copy may be there under another name: paste the work itself to find out.`;
    return h("section", { class: "hits measure" }, h("h2", { role: "status" }, "Nothing found"), chosen, h("p", {}, advice));
  }
  const items = found.hits.map((hit) =>
    listed(hit, terms(hit), note(allowed.find(({ tier }) => tier === hit.tier)?.allows), hitActions(hit, changed)),
  );
  const title = h("h2", { role: "status" }, counted(found.total, "document"), lookup.q || chosen.firstChild ? " found" : " in all");
  return h(
    "div",
    { class: "hits columns" },
    h("section", {}, title, chosen, h("ul", { class: "works" }, items), pager(lookup, offset, found)),
    facetLists(lookup, found),
  );
}

/**
 * @param {Listing} hit
 * @param {() => void} changed
 */
function hitActions(hit, changed) {
  return h(
    "p",
    { class: "row note" },
    h("span", {}, counted(hit.words, "word")),
    hit.readable && h("a", { href: addressOf("use", { key: hit.key }) }, "See its use"),
    may("admin") && button("Forget…", () => openForget({ keys: [hit.key] }, changed), "quiet"),
  );
}

/**
 * @param {Lookup} lookup
 * @param {number} offset
 * @param {Hits} found
 */
function pager(lookup, offset, { total, hits }) {
  const link = (/** @type {string} */ label, /** @type {number} */ to) =>
    h("a", { class: "button", href: addressOf("lookup", { ...lookup, offset: String(to) }) }, label);
  const range = hits.length > 0 && note(`${number(offset + 1)} to ${number(offset + hits.length)} of ${number(total)}`);
  return (
    total > hits.length &&
    row(offset > 0 && link("Previous", Math.max(offset - pageSize, 0)), offset + pageSize < total && link("Next", offset + pageSize), range)
  );
}

/**
 * @param {Lookup} lookup
 * @param {Hits} found
 */
function facetLists(lookup, found) {
  const lists = facets.map(({ parameter, list, title, name }) => {
    const groups = found.facets[list].filter((group) => group.name).toSorted((a, b) => b.documents - a.documents);
    const items = groups.slice(0, shownPerFacet).map((group) => {
      const href = addressOf("lookup", { ...lookup, [parameter]: group.name, offset: "" });
      return h("li", {}, h("a", { href }, h("bdi", {}, name(group.name))), h("span", {}, number(group.documents)));
    });
    return items.length > 0 && h("section", {}, h("h3", { class: "label" }, title), h("ul", {}, items));
  });
  return h("aside", { class: "facets", "aria-label": "Narrow the list" }, lists);
}
