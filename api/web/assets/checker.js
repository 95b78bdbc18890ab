// What Trace and Compare share: a form for an output, which gives way to its answer.

import { accountView } from "./account.js";
import { button, field, form, Region, row, submitButton } from "./controls.js";
import { fill, h } from "./dom.js";
import { openEvidence } from "./evidence.js";
import { textBox } from "./files.js";

/** @import { Child } from "./dom.js" */

/**
 * @param {object} parts
 * @param {Child[]} parts.above what precedes the form
 * @param {string} parts.verb the label of its button
 * @param {Child} [parts.option] goes with the prompt
 * @param {Child} [parts.beside] goes beside the button
 * @param {(question: Question, signal: AbortSignal) => Promise<[Question, Account]>} parts.ask returns the whole question too
 */
export function checker({ above, verb, option, beside, ask }) {
  const text = textBox("What the model wrote", "Paste the output here");
  const prompt = h("textarea", { name: "prompt", rows: 3, dir: "auto" });
  const progress = new Region();
  const answer = h("div");
  const options = h(
    "details",
    {},
    h("summary", {}, "Add the prompt"),
    field("What the model was asked", prompt, "Wording that was in the prompt is credited to no source."),
  );
  const asking = h(
    "div",
    { class: "measure" },
    above,
    form(check, text.element, options, option, row(submitButton(verb), beside)),
    progress.element,
  );

  /** @param {Child} shown an answer, or nothing for the form */
  function present(shown) {
    asking.hidden = Boolean(shown);
    fill(answer, shown);
    scrollTo(0, 0);
    (answer.querySelector("h1") ?? text.input).focus();
  }

  /** @param {Question} question */
  function actions(question) {
    const prompted = (/** @type {string} */ changed) => {
      [prompt.value, options.open] = [changed, true];
      present(null);
      check();
    };
    const again = () => {
      text.input.value = prompt.value = "";
      present(null);
    };
    return row(
      button("Download evidence", () => openEvidence(question, prompted), "primary"),
      button("Edit", () => present(null)),
      button("New text", again),
    );
  }

  function check() {
    return progress.load("Searching…", async (signal) => {
      if (!text.input.value.trim()) throw new Error("Paste some text first.");
      const [question, account] = await ask({ text: text.input.value, prompt: prompt.value }, signal);
      present(accountView(account, actions(question)));
      return null;
    });
  }

  return {
    element: h("div", {}, asking, answer),
    /** @param {string} output */
    tryText(output) {
      [text.input.value, prompt.value] = [output, ""];
      return check();
    },
  };
}
