// Forms, dialogs, and regions that wait for the server.

import { fill, h } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [hint]
 */
export function field(label, control, hint) {
  return h("label", { class: "field" }, h("span", {}, label), hint && h("small", {}, hint), control);
}

/** @param {Record<string, string>} labels by value */
export function choice(labels) {
  return h(
    "select",
    {},
    Object.entries(labels).map(([value, label]) => h("option", { value }, label)),
  );
}

/**
 * @param {string} label
 * @param {() => unknown} click
 * @param {string} look
 */
export function button(label, click, look = "") {
  return h("button", { type: "button", class: look, click }, label);
}

/** @param {string} label */
export function submitButton(label) {
  return h("button", { class: "primary" }, label);
}

/** @param {...(Child | Child[])} children */
export function row(...children) {
  return h("div", { class: "row" }, ...children);
}

/**
 * @param {() => unknown} submit
 * @param {...(Child | Child[])} children
 */
export function form(submit, ...children) {
  const element = h("form", {}, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return element;
}

/**
 * Opens a modal dialog, which is removed when it closes.
 * @param {string} title
 * @param {...(Child | Child[])} children
 */
export function openDialog(title, ...children) {
  const close = button("Close", () => dialog.close(), "quiet");
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-label": title, close: () => dialog.remove() },
    h("header", {}, h("h2", {}, title), close),
    ...children,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** @param {unknown} error */
export function problem(error) {
  return h("p", { class: "problem", role: "alert", dir: "auto" }, error instanceof Error ? error.message : String(error));
}

/** A part of the page that shows the outcome of the latest task, or why it failed. */
export class Region {
  element = h("div", { class: "region" });
  #latest = new AbortController();

  /**
   * @param {string} waiting what to say meanwhile
   * @param {(signal: AbortSignal) => Promise<Child | Child[]>} task
   * @returns {Promise<boolean>} whether the task's outcome is now shown
   */
  async load(waiting, task) {
    this.clear();
    const { signal } = this.#latest;
    fill(this.element, h("p", { class: "waiting", role: "status" }, waiting));
    try {
      const outcome = await task(signal);
      if (!signal.aborted) fill(this.element, outcome);
      return !signal.aborted;
    } catch (error) {
      if (!signal.aborted) fill(this.element, problem(error));
      return false;
    }
  }

  clear() {
    this.#latest.abort();
    this.#latest = new AbortController();
    fill(this.element);
  }
}
