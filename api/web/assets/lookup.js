// Is my work in here? By what is known of it, or by its text.

import { copyList, relatedList } from "./account.js";
import { me, post } from "./api.js";
import { choice, field, form, Region, row, submitButton } from "./controls.js";
import { go, h, heading, note } from "./dom.js";
import { textBox } from "./files.js";
import { capitalised, confidence, counted, percent } from "./format.js";
import { search } from "./hits.js";
import { showScope } from "./scope.js";
import { listed, terms } from "./work.js";

/** @returns {View} */
export function lookupView() {
  const corpus = h("div");
  const results = new Region();
  const query = h("input", { name: "q", type: "search", maxlength: 500, dir: "auto", placeholder: "A title, a name or a web address" });
  const place = choice({ "": "Anywhere", title: "Title", author: "Author", publisher: "Publisher", url: "Web address", domain: "Website" });
  const work = textBox("Your work", "Paste an article, a chapter or a few paragraphs");
  const findText = async () => {
    const text = work.input.value;
    await results.load("Searching…", async (signal) => {
      if (!text.trim()) throw new Error("Paste some text first.");
      /** @type {[Account, Holder[]]} */
      const found = await Promise.all([post("explain", { text, unbilled: true }, signal), post("holders", { text }, signal)]);
      return whereabouts(...found);
    });
    results.element.querySelector("h2")?.focus();
  };
  const element = h(
    "div",
    {},
    h(
      "div",
      { class: "measure" },
      heading(
        "Is my work in here?",
        "Look it up by title, author, publisher or address. Or paste the work itself, to find it even under another name.",
      ),
      corpus,
      form(
        () => go("lookup", { q: query.value.trim(), in: place.value }),
        row(field("Look for", query), field("In", place), submitButton("Search")),
      ),
      h(
        "details",
        {},
        h("summary", {}, "Paste the work instead"),
        form(findText, work.element, row(submitButton("Find it and its copies"))),
      ),
    ),
    results.element,
  );

  /** @param {URLSearchParams} parameters */
  function show(parameters) {
    [query.value, place.value] = [parameters.get("q") ?? "", parameters.get("in") ?? ""];
    results.load("Searching…", async (signal) => {
      const again = () => show(parameters);
      await showScope(corpus, again);
      return me.corpus.documents > 0 && search(Object.fromEntries(parameters), again, signal);
    });
  }
  return { element, show };
}

/**
 * The documents that a pasted work is traced to, with their copies, and then those that reprint a part of it.
 * @param {Account} account
 * @param {Holder[]} holders
 */
function whereabouts(account, holders) {
  const sources = account.sources.map((source) =>
    listed(
      source,
      terms(source),
      note(`It accounts for ${percent(source.share)} of what you pasted (${confidence(source.confidence)} confidence). ${source.allows}`),
      source.copies_total > 0 && [
        h("h3", { class: "label" }, `The same wording is in ${counted(source.copies_total, "other document")}`),
        source.origin_uncertain && note("Which came first cannot be told."),
        copyList(source),
      ],
    ),
  );
  const same = (/** @type {Work} */ a, /** @type {Work} */ b) => a.id === b.id && a.url === b.url;
  const named = account.sources.flatMap((source) => [source, ...source.copies]);
  const others = holders
    .filter((holder) => !named.some((work) => same(work, holder)))
    .map((holder) => listed(holder, terms(holder), note(`It has ${percent(holder.share)} of what you pasted, word for word.`)));
  const related = account.related.filter((work) => !holders.some((holder) => same(work, holder)));

  let title = account.verdict === "common" ? "Only common wording of this text was found" : "This text was not found";
  if (others.length > 0) title = "Some of this text is in the corpus";
  if (sources.length > 0) title = `${capitalised(percent(account.coverage))} of this text is in the corpus`;
  return h(
    "section",
    { class: "holders measure" },
    h("h2", { tabindex: -1 }, title),
    h("ul", { class: "works" }, sources),
    others.length > 0 &&
      h("section", { class: "related" }, h("h3", { class: "label" }, "Parts of it are in"), h("ul", { class: "works" }, others)),
    relatedList({ ...account, related }),
    note(account.searched),
  );
}
