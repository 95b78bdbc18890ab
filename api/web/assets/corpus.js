// Corpus: what the database holds and, for an admin, the means to change it.

import { get, may, me, postFile } from "./api.js";
import { bars, figures } from "./charts.js";
import { choice, field, form, problem, Region, row } from "./controls.js";
import { addressOf, fill, h, heading, note } from "./dom.js";
import { dropZone, rejectionsOf } from "./files.js";
import { openForget } from "./forget.js";
import { number, splitAddress } from "./format.js";
import { facets } from "./hits.js";
import { emptyCorpus } from "./scope.js";

const barsPerChart = 10;

/** @returns {View} */
export function corpusView() {
  const overview = new Region();
  const forgetting = forgetter(show);
  async function show() {
    // The forms below stay where they are while the charts are redrawn.
    overview.element.style.minHeight = `${overview.element.offsetHeight}px`;
    await overview.load("Counting…", async (signal) => {
      /** @type {Stats} */
      const stats = await get("stats", { top: String(barsPerChart) }, signal);
      forgetting.hidden = stats.documents === 0;
      return stats.documents === 0 ? emptyCorpus(show, true) : charts(stats);
    });
    overview.element.style.minHeight = "";
  }
  const intro = heading("The corpus", `Everything in “${me.corpus.name}”, which is all that this server can trace an output to.`);
  return {
    element: h("div", {}, intro, overview.element, may("admin") && h("div", { class: "panels" }, adder(show), forgetting)),
    show,
  };
}

/** @param {Stats} stats */
function charts(stats) {
  const panels = facets
    .filter(({ list }) => list !== "years")
    .map(({ parameter, list, title, name }) => {
      const entries = stats[list].map((group) => ({
        label: group.name
          ? h("a", { href: addressOf("lookup", { [parameter]: group.name }) }, h("bdi", {}, name(group.name)))
          : "Not stated",
        value: group.documents,
      }));
      const panel = bars(`Documents by ${title.toLowerCase()}`, entries);
      const rest = stats.documents - entries.reduce((sum, { value }) => sum + value, 0);
      if (rest > 0) panel.append(note(`Others account for ${number(rest)} more.`));
      return panel;
    });
  return [
    figures([
      [stats.documents, stats.documents === 1 ? "document" : "documents"],
      [stats.words, "words"],
      [stats.opted_out, "opted out"],
      [stats.forgotten, "forgotten"],
    ]),
    !stats.embeddings &&
      h(
        "p",
        { class: "caution" },
        "This corpus is matched by wording alone, so a free paraphrase may be missed. “provd reindex” adds matching by meaning.",
      ),
    h("div", { class: "panels" }, panels),
    note("Its fingerprint, which evidence files quote: ", h("code", {}, stats.fingerprint)),
  ];
}

/** @param {() => void} changed */
function adder(changed) {
  const publisher = h("input", { name: "publisher", dir: "auto" });
  const license = h("input", { name: "license", placeholder: "Such as CC-BY-4.0" });
  const receipts = h("ul", { class: "files", "aria-live": "polite" });
  /** @param {File[]} files */
  async function add(files) {
    const defaults = { publisher: publisher.value.trim(), license: license.value.trim() };
    for (const file of files) {
      const state = h("span", { class: "note" }, "Adding…");
      const item = receipts.appendChild(h("li", {}, h("bdi", {}, file.name), state));
      try {
        /** @type {AddReceipt} */
        const receipt = await postFile("upload", file, defaults);
        fill(state, summary(receipt));
        item.append(...rejectionsOf(receipt));
      } catch (error) {
        fill(state, "Not added");
        item.append(problem(error));
      }
    }
    changed();
  }
  const gaps = note("Fill these in first, for files that do not name their own publisher or licence.");
  return h(
    "section",
    { class: "panel", id: "add" },
    h("h2", {}, "Add documents"),
    gaps,
    row(field("Publisher", publisher), field("Licence", license)),
    dropZone(add),
    receipts,
  );
}

/** @param {AddReceipt} receipt */
function summary({ added, updated, unchanged, blocked, rejected }) {
  const counts = Object.entries({ added, updated, "already here": unchanged, "forgotten earlier": blocked, rejected }).filter(
    ([, n]) => n > 0,
  );
  return counts.map(([what, n]) => `${number(n)} ${what}`).join(", ") || "Nothing added";
}

/**
 * A website's name in ASCII. It is "" for the address of a page, which must not erase its whole site.
 * @param {string} typed
 */
function wholeSite(typed) {
  const { host, path } = splitAddress(typed);
  return !path && !host.includes("@") && URL.canParse(`https://${host}`) ? new URL(`https://${host}`).hostname : "";
}

/** @param {() => void} changed */
function forgetter(changed) {
  const kind = choice({ urls: "Web address", domains: "Website", publishers: "Publisher", ids: "Id" });
  const value = h("input", { name: "selected", required: true, pattern: ".*\\S.*", dir: "auto" });
  const refusal = h("div");
  function review() {
    const selected = kind.value === "domains" ? wholeSite(value.value.trim()) : value.value.trim();
    fill(refusal, !selected && problem("Give a whole website, such as example.org. For one page, choose “Web address”."));
    if (selected) openForget({ [kind.value]: [selected] }, changed);
  }
  return h(
    "section",
    { class: "panel", id: "forget" },
    h("h2", {}, "Forget documents"),
    note("You will see which documents match before anything is erased."),
    form(review, row(field("By", kind), field("Which", value)), row(h("button", {}, "Review…"))),
    refusal,
  );
}
