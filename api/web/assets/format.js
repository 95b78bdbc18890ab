// Numbers and names as people read them.

/** @param {number} n */
export function number(n) {
  return n.toLocaleString("en", { maximumFractionDigits: 1 });
}

/**
 * @param {number} n
 * @param {string} noun
 */
export function counted(n, noun) {
  return `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
}

/** @param {number} bytes */
export function megabytes(bytes) {
  return `${number(bytes / 2 ** 20)} MB`;
}

/**
 * Never rounds a part to none or to all.
 * @param {number} fraction
 */
export function percent(fraction) {
  if (fraction > 0 && fraction < 0.01) return "under 1%";
  if (fraction > 0.99 && fraction < 1) return "over 99%";
  return `${Math.round(fraction * 100)}%`;
}

/**
 * A confidence is an estimate, and never a certainty.
 * @param {number} probability
 */
export function confidence(probability) {
  return percent(Math.min(probability, 0.999));
}

/**
 * @param {string} date as YYYY, YYYY-MM or YYYY-MM-DD
 * @param {"long" | "short"} month
 */
export function readableDate(date, month = "long") {
  const time = new Date(date);
  if (date.length <= "YYYY".length || Number.isNaN(time.getTime())) return date;
  return time.toLocaleDateString("en-GB", {
    year: "numeric",
    month,
    day: date.length > "YYYY-MM".length ? "numeric" : undefined,
    timeZone: "UTC",
  });
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {string} tier */
export function tierName(tier) {
  /** @type {Record<string, string>} */
  const names = {
    "public-domain": "Public domain",
    attribution: "Credit required",
    "no-derivatives": "No changes",
    reserved: "Rights reserved",
    unknown: "Terms unknown",
    "opted-out": "Opted out",
  };
  return names[tier] ?? capitalised(tier);
}

/** @type {Readonly<Record<MatchKind, string>>} */
export const kindNames = { verbatim: "Word for word", near_verbatim: "Small changes", paraphrase: "Paraphrase" };

/** Enough for a long title; a record can hold a whole chapter in any field. */
const maxNameLength = 160;

/** @param {string} value */
export function clipped(value) {
  const points = [...value.slice(0, 2 * maxNameLength + 1)];
  return points.length > maxNameLength ? `${points.slice(0, maxNameLength).join("")}…` : value;
}

/** @param {string} license */
export function licenseName(license) {
  return clipped(license.replaceAll("LicenseRef-Public-Domain", "Public domain")) || "No licence stated";
}

/** @param {Work} work */
export function nameOf(work) {
  return clipped(work.title.trim() || work.url || work.id);
}

/**
 * Reads a web address as people type it. Both parts are "" if it is none.
 * @param {string} typed
 */
export function splitAddress(typed) {
  const [, host = "", path = ""] = /^(?:https?:\/\/)?(?:www\.)?([^\s/]+\.[^\s/]+)\/?(\S*)$/i.exec(typed) ?? [];
  return { host, path };
}
