// Erasing documents, or opting them out, after showing which ones.

import { post } from "./api.js";
import { button, openDialog, Region, row } from "./controls.js";
import { h, note } from "./dom.js";
import { counted, number } from "./format.js";
import { listed } from "./work.js";

const shownDocuments = 5;

/**
 * @param {Record<string, string[]>} selector
 * @param {() => void} changed
 */
export function openForget(selector, changed) {
  const body = new Region();
  const dialog = openDialog("Forget documents", body.element);

  const apply = async (/** @type {string} */ route, /** @type {string} */ done) => {
    await body.load("Working…", async () => {
      /** @type {ChangeReceipt} */
      const receipt = await post(route, selector);
      changed();
      return [h("p", { role: "status" }, `${counted(receipt.documents, "document")} ${done}.`), ...receipt.notes.map((text) => note(text))];
    });
    dialog.querySelector("button")?.focus();
  };

  body.load("Finding the documents…", async (signal) => {
    /** @type {ChangeReceipt} */
    const { documents, sample, notes } = await post("forget", { ...selector, dry_run: true }, signal);
    if (documents === 0) return h("p", {}, "No document in the corpus matches that.");
    const more = documents > shownDocuments && h("li", {}, `and ${number(documents - shownDocuments)} more`);
    return [
      h(
        "p",
        {},
        `This erases ${counted(documents, "document")} and the record of use. What is erased cannot be brought back, and is refused if it is added again.`,
      ),
      h(
        "ul",
        { class: "works" },
        sample.slice(0, shownDocuments).map((work) => listed(work)),
        more,
      ),
      ...notes.map((text) => note(text)),
      row(
        button(`Erase ${counted(documents, "document")}`, () => apply("forget", "erased"), "danger"),
        button("Restrict (opt out) instead", () => apply("restrict", "marked as opted out, and still matched")),
        button("Cancel", () => dialog.close()),
      ),
    ];
  });
}
