// The dialog that makes an evidence file.

import { send } from "./api.js";
import { field, form, openDialog, Region, row, submitButton } from "./controls.js";
import { h } from "./dom.js";

/** Time enough for a browser to start saving a file. */
const downloadMilliseconds = 60_000;

/**
 * @param {Question} question
 * @param {(prompt: string) => void} prompted is told of a changed prompt, since that can change the finding
 */
export function openEvidence(question, prompted) {
  const model = h("input", { name: "model", maxlength: 1000, autofocus: true });
  const when = h("input", { name: "when", type: "date" });
  const prompt = h("textarea", { name: "prompt", rows: 3, dir: "auto" }, question.prompt);
  const remark = h("textarea", { name: "note", rows: 2, dir: "auto" });
  const progress = new Region();
  const download = () =>
    progress.load("Making the file…", async (signal) => {
      const request = { ...question, prompt: prompt.value, model: model.value, when: when.value, note: remark.value };
      save(await (await send("evidence", request, signal)).blob(), "evidence.html");
      dialog.close();
      if (request.prompt !== question.prompt) prompted(request.prompt);
      return null;
    });
  const dialog = openDialog(
    "Download the evidence",
    h(
      "p",
      {},
      "One file with the passages side by side, the figures and how to check them. It opens in any browser, and prints or saves as a PDF. Everything below is optional.",
    ),
    form(
      download,
      row(field("Which model wrote it?", model), field("When?", when)),
      field("What was it asked?", prompt, "Wording that was in the prompt is credited to no source, so this can change the finding."),
      field("Anything else a reader should know", remark),
      row(submitButton("Download")),
    ),
    progress.element,
  );
}

/**
 * @param {Blob} file
 * @param {string} name
 */
function save(file, name) {
  const href = URL.createObjectURL(file);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), downloadMilliseconds);
}
