// Trace: an output against the corpus.

import { get, me, post } from "./api.js";
import { checker } from "./checker.js";
import { button, Region } from "./controls.js";
import { h, heading } from "./dom.js";
import { showScope } from "./scope.js";

/** @returns {View} */
export function traceView() {
  const corpus = h("div");
  const examples = new Region();
  const billed = h("input", { type: "checkbox", name: "billed" });
  // The server never counts a creator's own requests.
  const option = me.caller.role !== "creator" && h("label", { class: "tick" }, billed, "Count it as a use of its sources");
  const { element, tryText } = checker({
    above: [
      heading(
        "Did this come from my work?",
        "Paste what an AI model wrote. provd finds the passages that were copied or paraphrased, and shows where they come from.",
      ),
      corpus,
    ],
    verb: "Trace it",
    option,
    beside: examples.element,
    async ask(question, signal) {
      const unbilled = !billed.checked;
      // A second look at the same text is no second use.
      billed.checked = false;
      return [question, await post("explain", { ...question, unbilled }, signal)];
    },
  });

  function show() {
    examples.load("", async (signal) => {
      await showScope(corpus, show);
      /** @type {Examples} */
      const { outputs, ingested } = await get("examples", {}, signal);
      return (
        ingested &&
        h(
          "p",
          { class: "examples" },
          "Or try an example: ",
          outputs.map(({ title, text }) => button(title, () => tryText(text), "chip")),
        )
      );
    });
  }
  return { element, show };
}
