// Which corpus a view searches, and how to begin when it is empty.

import { get, may, me, post, refresh } from "./api.js";
import { button, Region, row } from "./controls.js";
import { addressOf, fill, h } from "./dom.js";
import { counted } from "./format.js";

/**
 * Names the corpus in an element: at once as it was last known, so that nothing jumps, and then as it is now.
 * @param {HTMLElement} element
 * @param {() => void} filled is called if the examples are added
 */
export async function showScope(element, filled) {
  const render = () => fill(element, me.corpus.documents === 0 ? emptyCorpus(filled) : scope());
  const { documents } = me.corpus;
  render();
  await refresh();
  if (me.corpus.documents !== documents) render();
}

function scope() {
  const { name, documents } = me.corpus;
  const link = h("a", { href: addressOf("corpus") }, h("bdi", {}, name));
  return h(
    "p",
    { class: "scope" },
    "This searches ",
    link,
    `, a corpus of ${counted(documents, "document")}. provd knows only what was added to it.`,
  );
}

/**
 * @param {() => void} filled is called once the examples are in
 * @param {boolean} besideForm whether the form that adds documents is in the same view
 */
export function emptyCorpus(filled, besideForm = false) {
  const progress = new Region();
  const addExamples = () =>
    progress.load("Adding the examples. The first time, this downloads a small language model…", async () => {
      /** @type {Examples} */
      const { documents } = await get("examples");
      /** @type {AddReceipt} */
      const receipt = await post("documents", { documents });
      if (receipt.added + receipt.unchanged === 0) throw new Error("The examples were forgotten earlier, and so they stay out.");
      filled();
      return null;
    });
  const link = (/** @type {string} */ view, /** @type {string} */ label) => h("a", { class: "button", href: addressOf(view) }, label);
  const begin = may("admin")
    ? "Add your own documents, or start with a few invented articles to see how it works."
    : "Whoever runs this server can add documents with “provd ingest”.";
  return h(
    "section",
    { class: "panel empty" },
    h("h2", {}, "This corpus is empty"),
    h(
      "p",
      {},
      `provd can only find what it has been given. ${begin} You can also check an output against your own files without adding anything.`,
    ),
    row(
      may("admin") && [button("Add the examples", addExamples, "primary"), !besideForm && link("corpus", "Add my documents")],
      link("compare", "Compare with my files"),
    ),
    progress.element,
  );
}
