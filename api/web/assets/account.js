// The answer for one text: the verdict, the highlighted text and its sources.

import { button } from "./controls.js";
import { h, note, outsideLink } from "./dom.js";
import { capitalised, clipped, confidence, counted, kindNames, number, percent } from "./format.js";
import { badge, hueOf, openPassage } from "./passage.js";
import { address, byline, listed, terms, titleLink } from "./work.js";

/** @import { Match } from "./passage.js" */

/**
 * @param {Account} account
 * @param {HTMLElement} actions
 */
export function accountView(account, actions) {
  const claims = account.sources.length > 0;
  const { prose, matches } = markedText(account);
  const headline = h("h1", { tabindex: -1 }, account.headline);
  const summary = claims
    ? `${capitalised(percent(account.coverage))} of it matches. Select a highlighted passage to read it beside its source.`
    : account.searched;
  return h(
    "article",
    { class: "account", "data-verdict": account.verdict },
    h("header", { class: "verdict" }, h("div", {}, headline, h("p", {}, summary)), actions),
    claims && strip(account),
    h(
      "div",
      { class: "columns" },
      h("section", {}, h("h2", { class: "label" }, "The text"), h("div", { class: "sheet" }, prose, claims && legend())),
      h("aside", {}, claims ? sourceList(account.sources, matches) : unclaimed(account), relatedList(account)),
    ),
    claims && note(account.searched),
    claims && note(account.caveat),
  );
}

/**
 * A map of the text, showing where the matches lie.
 * @param {Account} account
 */
function strip(account) {
  const stretches = account.pieces.map(({ text, passage }) => {
    const stretch = h("span", passage ? { "data-hue": hueOf(passage.source) } : {});
    stretch.style.flexGrow = String(text.length);
    return stretch;
  });
  return h("div", { class: "strip", "aria-hidden": "true" }, stretches);
}

/** @param {Account} account */
function markedText(account) {
  /** @type {Match[]} */
  const matches = [];
  const pieces = account.pieces.map(({ text, passage }) => {
    if (!passage) return text;
    const at = matches.length;
    const open = () => openPassage(account.sources, matches, at);
    const title = `${kindNames[passage.kind]}, from source ${passage.source + 1}: ${account.sources[passage.source].name}`;
    const data = { "data-hue": hueOf(passage.source), "data-source": passage.source + 1, "data-kind": passage.kind };
    // A real button cannot wrap with the lines around it.
    const mark = h("mark", { role: "button", tabindex: 0, "aria-haspopup": "dialog", title, click: open, ...data }, text);
    mark.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      open();
    });
    matches.push({ passage, mark });
    return mark;
  });
  return { prose: h("div", { class: "prose", id: "marked" }, pieces), matches };
}

function legend() {
  return h(
    "p",
    { class: "legend" },
    "Underlines show how close a match is:",
    Object.entries(kindNames).map(([kind, name]) => h("span", { "data-kind": kind }, name)),
  );
}

/**
 * @param {Source[]} sources
 * @param {Match[]} matches
 */
function sourceList(sources, matches) {
  const cards = sources.map((source, index) => {
    const own = matches.filter(({ passage }) => passage.source === index);
    const label = own.length > 1 ? `See ${own.length} passages` : "See the passage";
    return sourceCard(source, index, own.length > 0 && button(label, () => openPassage(sources, own, 0), "quiet"));
  });
  return h("section", {}, h("h2", { class: "label" }, sources.length > 1 ? "Sources" : "Source"), h("ol", { class: "sources" }, cards));
}

/**
 * @param {Source} source
 * @param {number} index
 * @param {HTMLElement | false} opener
 */
function sourceCard(source, index, opener) {
  const figure = (/** @type {string} */ value, /** @type {string} */ label) => h("span", {}, h("strong", {}, value), ` ${label}`);
  return h(
    "li",
    { class: "source", "data-hue": hueOf(index) },
    h("h3", {}, badge(index), titleLink(source)),
    byline(source),
    address(source),
    h("p", { class: "measures" }, figure(percent(source.share), "of the text"), figure(confidence(source.confidence), "confidence")),
    terms(source, outsideLink(clipped(source.license_name), source.license_url)),
    note(source.allows),
    opener,
    source.origin_uncertain && h("p", { class: "caution" }, "Another document has the same wording, and which came first cannot be told."),
    h(
      "details",
      {},
      h("summary", {}, "Why this source?"),
      note(source.why),
      note("Confidence estimates the chance that the text derives from it."),
    ),
    source.copies_total > 0 &&
      h("details", {}, h("summary", {}, `Also in ${counted(source.copies_total, "other document")}`), copyList(source)),
  );
}

/** @param {Source} source */
export function copyList(source) {
  const unlisted = source.copies_total - source.copies.length;
  return h(
    "ul",
    { class: "works" },
    source.copies.map((copy) => listed(copy, terms(copy))),
    unlisted > 0 && h("li", {}, `and ${number(unlisted)} more`),
  );
}

/** @param {Account} account */
function unclaimed(account) {
  const meaning =
    account.verdict === "common"
      ? "What it shares with other documents is boilerplate, a stock phrase or background text, which is credited to no one."
      : "Nothing that was searched is close enough to be named as a source.";
  return h(
    "section",
    {},
    h("h2", { class: "label" }, "What this means"),
    h("p", {}, meaning),
    h("p", {}, "That does not show the text to be original: its source may not be among the documents searched."),
  );
}

/** @param {Account} account */
export function relatedList(account) {
  const items = account.related.map((related) => listed(related, note(related.reason)));
  return (
    items.length > 0 &&
    h("section", { class: "related" }, h("h2", { class: "label" }, "Similar, but not claimed"), h("ul", { class: "works" }, items))
  );
}
