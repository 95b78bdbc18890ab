// Taking files from the user, by picker or by drop.

import { extract } from "./api.js";
import { field, problem, Region } from "./controls.js";
import { h } from "./dom.js";
import { counted } from "./format.js";

const shownRejections = 5;

/** @typedef {(files: File[]) => unknown} Taker */

/**
 * @param {string} label
 * @param {boolean} multiple
 * @param {Taker} take
 */
function picker(label, multiple, take) {
  const input = h("input", { type: "file", class: "unseen", multiple });
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length > 0) take(files);
  });
  return h("label", { class: "picker" }, label, input);
}

/**
 * @param {HTMLElement} target
 * @param {Taker} take
 */
function acceptDrops(target, take) {
  target.addEventListener("dragover", () => target.classList.add("dropping"));
  target.addEventListener("dragleave", () => target.classList.remove("dropping"));
  target.addEventListener("drop", (event) => {
    target.classList.remove("dropping");
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length > 0) take(files);
  });
  return target;
}

/** Keeps a dropped file from replacing the page, and with it all that was typed. */
export function holdDroppedFiles() {
  for (const type of /** @type {const} */ (["dragover", "drop"])) {
    addEventListener(type, (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  }
}

/** @param {Taker} take */
export function dropZone(take) {
  const formats = h("small", {}, "Word, PDF, EPUB, text, Markdown, web pages, feeds, CSV or JSON");
  return acceptDrops(
    h("div", { class: "drop-zone" }, h("p", {}, "Drop files here, or ", picker("choose files", true, take)), formats),
    take,
  );
}

/**
 * Why records of a file were left out.
 * @param {BadRecords} bad
 */
export function rejectionsOf({ rejections }) {
  return rejections.slice(0, shownRejections).map(({ line, error }) => problem(`${line > 0 ? `Line ${line}` : "Not read"}: ${error}`));
}

/**
 * A box for one text, which may be typed, pasted or read from a file.
 * @param {string} label
 * @param {string} placeholder
 */
export function textBox(label, placeholder) {
  const input = h("textarea", { name: "text", rows: 8, required: true, dir: "auto", spellcheck: "false", placeholder });
  input.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && input.form?.requestSubmit());
  const reading = new Region();
  input.addEventListener("input", () => reading.clear());
  /** @type {Taker} */
  const take = (files) =>
    reading.load("Reading the file…", async (signal) => {
      if (files.length > 1) throw new Error("Drop one file at a time here.");
      const own = await extract(files[0], signal);
      const { documents } = own;
      if (documents.length > 1) {
        throw new Error(`${files[0].name} holds ${counted(documents.length, "text")}, and this box takes one. Paste the one you mean.`);
      }
      input.value = documents[0].text;
      return rejectionsOf(own);
    });
  const hint = h("p", { class: "note" }, "You can also drop a file on the box, or ", picker("choose one", false, take), ".");
  return { input, element: acceptDrops(h("div", { class: "text-box" }, field(label, input), hint, reading.element), take) };
}
