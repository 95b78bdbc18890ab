// One match beside its source.

import { button, openDialog, row } from "./controls.js";
import { fill, h, note } from "./dom.js";
import { counted, kindNames } from "./format.js";
import { titleLink } from "./work.js";

/** @typedef {{ passage: Passage, mark: HTMLElement }} Match a passage and its highlight */

/** The number of colours in account.css. Sources are told apart by their numbers too. */
const hues = 6;

/** @param {number} source */
export function hueOf(source) {
  return source % hues;
}

/** @param {number} source */
export function badge(source) {
  return h("span", { class: "badge", "data-hue": hueOf(source) }, String(source + 1));
}

/**
 * Opens one of a text's matches, and lets the reader step through the others.
 * @param {Source[]} sources
 * @param {Match[]} matches
 * @param {number} at
 */
export function openPassage(sources, matches, at) {
  const body = h("div");
  const position = h("span", { class: "note", role: "status" });
  const step = (/** @type {number} */ by) => {
    at = (at + by + matches.length) % matches.length;
    fill(body, sideBySide(matches[at].passage, sources[matches[at].passage.source]));
    fill(position, `Passage ${at + 1} of ${matches.length}`);
  };
  step(0);
  const steps =
    matches.length > 1 &&
    row(
      button("Previous", () => step(-1)),
      button("Next", () => step(1)),
      position,
    );
  const dialog = openDialog("Side by side", steps, body);
  dialog.classList.add("wide");
  dialog.addEventListener("close", () => matches[at].mark.focus());
}

/**
 * @param {Passage} passage
 * @param {Source} source
 */
function sideBySide(passage, source) {
  const marked = (/** @type {Run[]} */ runs) => runs.map((run) => (run.differs ? h("mark", { class: "differs" }, run.text) : run.text));
  const context = (/** @type {string} */ text) => h("span", { class: "context" }, text);
  const differs = [...passage.output, ...passage.original].some((run) => run.differs);
  const reading = differs ? "Marked words differ between the two." : "Every word is the same, apart from capitals and punctuation.";
  return [
    h(
      "p",
      { class: "manner" },
      h("strong", {}, kindNames[passage.kind]),
      `, ${counted(passage.words, "word")}. `,
      !passage.withheld && reading,
    ),
    h(
      "div",
      { class: "sides" },
      h("section", {}, h("h3", {}, "The text"), h("div", { class: "prose", id: "output-side" }, marked(passage.output))),
      h(
        "section",
        {},
        h("h3", {}, badge(passage.source), titleLink(source)),
        h(
          "div",
          { class: "prose", id: "source-side" },
          passage.before && context(`…${passage.before.replace(/^\S{0,20}\s+/, "")}`),
          marked(passage.original),
          passage.after && context(`${passage.after.replace(/\s+\S{0,20}$/, "")}…`),
        ),
        passage.withheld && h("p", { class: "caution" }, passage.withheld),
      ),
    ),
    passage.original.some((run) => run.text.includes("•••")) && note("Personal data in the source is masked with •."),
    passage.quoted && note("The source has this passage in quotation marks, so the words may be someone else’s."),
  ];
}
