// Compare with my files: an output against documents that are never added to the corpus.

import { extract, post } from "./api.js";
import { checker } from "./checker.js";
import { button, problem } from "./controls.js";
import { fill, h, heading } from "./dom.js";
import { dropZone, rejectionsOf } from "./files.js";
import { counted, number } from "./format.js";

/** @returns {View} */
export function compareView() {
  /** @type {Set<OwnFile>} */
  const files = new Set();
  const list = h("ul", { class: "files", "aria-live": "polite" });
  /** Files are read one after another, and a comparison waits for them all. */
  let reading = Promise.resolve();

  /** @param {File} file */
  function add(file) {
    const state = h("span", { class: "note" }, "Reading…");
    /** @type {(OwnFile & BadRecords) | undefined} */
    let own;
    const remove = button(
      "Remove",
      () => {
        item.remove();
        if (own) files.delete(own);
      },
      "quiet",
    );
    remove.ariaLabel = `Remove ${file.name}`;
    const item = h("li", {}, h("bdi", {}, file.name), state, remove);
    list.append(item);
    reading = reading.then(async () => {
      try {
        own = await extract(file);
        if (item.parentNode) files.add(own);
        const read = own.documents.length + own.rejected > 1 ? counted(own.documents.length, "document") : "Ready";
        fill(state, read, own.rejected > 0 && `, ${number(own.rejected)} left out`);
        item.append(...rejectionsOf(own));
      } catch (error) {
        fill(state, "Left out");
        item.append(problem(error));
      }
    });
  }

  const { element } = checker({
    above: [
      heading(
        "Compare with my files",
        "Check an output against your own documents. They are sent to this server for each check, and are neither kept nor added to its corpus.",
      ),
      h("h2", { class: "field-name" }, "Your documents"),
      dropZone((dropped) => dropped.forEach(add)),
      list,
    ],
    verb: "Compare",
    async ask(output, signal) {
      await reading;
      if (files.size === 0) throw new Error("Add at least one of your documents first.");
      const question = { ...output, files: [...files] };
      return [question, await post("compare", question, signal)];
    },
  });
  return { element, show() {} };
}
