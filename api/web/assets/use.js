// My work's use: what the usage ledger holds for a publisher, a website or a document.

import { get, may, me } from "./api.js";
import { figures, table, timeline } from "./charts.js";
import { choice, field, form, Region, row, submitButton } from "./controls.js";
import { addressOf, go, h, heading, note } from "./dom.js";
import { nameOf, number, readableDate, splitAddress } from "./format.js";
import { byline } from "./work.js";

const subjects = Object.freeze({ publisher: "Publisher", domain: "Website", url: "Web address" });

/** How many periods the chart shows, up to the present one. */
const charted = Object.freeze({ day: 60, month: 24 });

/** @returns {View} */
export function useView() {
  const intro = heading(
    "My work’s use",
    "How often this server has traced an output to a publisher’s documents. Checks made on this page count only if you say so.",
  );
  if (!may("creator")) {
    const refusal = h(
      "p",
      { class: "panel" },
      "Use is shown only to a work’s publisher. Ask whoever runs this server for a creator’s key to your publisher or website.",
    );
    return { element: h("div", { class: "measure" }, intro, refusal), show() {} };
  }
  const own = me.caller.publisher || me.caller.domain;
  const name = h("input", { name: "name", dir: "auto", placeholder: own ? `All of ${own}` : "Leave empty for all" });
  const subject = choice(subjects);
  const period = choice({ day: "Day", month: "Month" });
  const results = new Region();
  let key = "";
  const submit = () => go("use", { [subject.value]: name.value.trim(), key: name.value.trim() ? "" : key, by: period.value });
  const controls = form(submit, row(field("Show a", subject), field("Named", name), field("By", period), submitButton("Show")));

  /** @param {URLSearchParams} parameters */
  function show(parameters) {
    const by = parameters.get("by") === "month" ? "month" : "day";
    subject.value = Object.keys(subjects).find((kind) => parameters.has(kind)) ?? "publisher";
    [name.value, period.value, key] = [parameters.get(subject.value) ?? "", by, parameters.get("key") ?? ""];
    results.load("Adding it up…", async (signal) => {
      const named = { [subject.value]: (subject.value === "domain" && splitAddress(name.value).host) || name.value };
      /** @type {Usage} */
      const usage = await get("usage", { ...named, key, by }, signal);
      if (usage.outputs === 0 && name.value && !(await isListed(named, signal))) return unlisted(name.value);
      const single = usage.documents.length > 0 ? nameOf(usage.documents[0]) : "This document";
      const title = h("h2", {}, h("bdi", {}, key ? single : name.value || own || "All documents"));
      return h(
        "section",
        { class: "usage" },
        title,
        key && note(h("a", { href: addressOf("use", { by }) }, "Show all documents")),
        report(usage, by),
      );
    });
  }
  return { element: h("div", { class: "measure" }, intro, controls, results.element), show };
}

/**
 * @param {Record<string, string>} named
 * @param {AbortSignal} signal
 */
async function isListed(named, signal) {
  /** @type {Hits} */
  const { total } = await get("documents", { ...named, limit: "1" }, signal);
  return total > 0;
}

/**
 * A misspelt name must not pass for work that was never used.
 * @param {string} name
 */
function unlisted(name) {
  const lookup = h("a", { href: addressOf("lookup", { q: name }) }, "Look it up");
  return h(
    "p",
    { class: "panel usage" },
    "No document is listed under exactly “",
    h("bdi", {}, name),
    "”. ",
    lookup,
    " to find its name here.",
  );
}

/**
 * @param {Usage} usage
 * @param {"day" | "month"} by
 */
function report(usage, by) {
  if (usage.outputs === 0) {
    return [
      h(
        "p",
        { class: "panel" },
        "No use is recorded. This counts only the outputs that were sent to this server, so it says nothing of what models write elsewhere.",
      ),
    ];
  }
  const words = new Map(usage.periods.map((use) => [use.period, use.words]));
  const recent = latestPeriods(by).map((period) => ({ label: readableDate(period, "short"), value: words.get(period) ?? 0 }));
  const title = `Words attributed each ${by}`;
  const named = (/** @type {Usage["documents"][number]} */ work) =>
    h("div", {}, h("a", { href: addressOf("use", { key: work.key, by }) }, h("bdi", {}, nameOf(work))), byline(work));
  return [
    figures([
      [usage.outputs, usage.outputs === 1 ? "use" : "uses"],
      [usage.words, "words attributed"],
      [usage.documents_total, usage.documents_total === 1 ? "document" : "documents"],
    ]),
    h(
      "section",
      { class: "panel" },
      h("h2", {}, title),
      recent.some(({ value }) => value > 0) ? timeline(title, recent) : note(`None in the last ${charted[by]} ${by}s.`),
      h(
        "details",
        {},
        h("summary", {}, `Every ${by} with a use`),
        table(
          ["When (UTC)", "Uses", "Words"],
          usage.periods.map((use) => [readableDate(use.period), use.outputs, use.words]),
        ),
      ),
    ),
    table(
      ["Document", "Uses", "Words"],
      usage.documents.map((work) => [named(work), work.outputs, work.words]),
    ),
    usage.documents_total > usage.documents.length &&
      note(`These are the ${usage.documents.length} most used of ${number(usage.documents_total)}.`),
    note("A use is one output drawing on one document."),
  ];
}

/**
 * The periods of the chart as the ledger names them, oldest first.
 * @param {"day" | "month"} by
 */
function latestPeriods(by) {
  const now = new Date();
  const [year, month, day] = [now.getUTCFullYear(), now.getUTCMonth(), now.getUTCDate()];
  return Array.from({ length: charted[by] }, (_, ago) => {
    const start = new Date(by === "day" ? Date.UTC(year, month, day - ago) : Date.UTC(year, month - ago));
    return start.toISOString().slice(0, (by === "day" ? "YYYY-MM-DD" : "YYYY-MM").length);
  }).reverse();
}
