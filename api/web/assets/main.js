// Starts the page: signs in if need be, and shows the view that the address names.

import { me, Refusal, refresh, useKey } from "./api.js";
import { compareView } from "./compare.js";
import { button, field, form, problem, Region, row, submitButton } from "./controls.js";
import { corpusView } from "./corpus.js";
import { addressOf, fill, h, heading } from "./dom.js";
import { holdDroppedFiles } from "./files.js";
import { lookupView } from "./lookup.js";
import { traceView } from "./trace.js";
import { useView } from "./use.js";

/** @param {string} selector of an element of index.html */
function part(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

function start() {
  const views = new Map(
    Object.entries({ trace: traceView(), lookup: lookupView(), compare: compareView(), use: useView(), corpus: corpusView() }),
  );
  /** @param {boolean} moved whether the user came from another view */
  function route(moved) {
    const [, name = "", query] = /^#\/(\w+)\??(.*)$/.exec(location.hash) ?? [];
    const view = views.get(name);
    if (!view) return location.replace(addressOf("trace"));
    for (const link of part("nav").querySelectorAll("a")) {
      link.ariaCurrent = link.hash === addressOf(name) ? "page" : null;
      if (link.ariaCurrent) document.title = `${link.textContent} · provd`;
    }
    if (!view.element.isConnected) {
      document.querySelector("dialog")?.close();
      fill(part("main"), view.element);
      scrollTo(0, 0);
      if (moved) [...view.element.querySelectorAll("h1")].at(-1)?.focus({ preventScroll: true });
    }
    view.show(new URLSearchParams(query));
  }
  if (!location.hash) history.replaceState(null, "", addressOf("trace"));
  addEventListener("hashchange", () => route(true));
  route(false);

  part("nav").hidden = false;
  fill(part("#version"), `provd ${me.version}`);
  const { id, name, role } = me.caller;
  fill(part("#caller"), id && [h("bdi", {}, name ? `${name} (${role})` : role), button("Sign out", signOut, "quiet")]);
}

/** Reloading leaves nothing in the tab that the key was shown. */
function signOut() {
  useKey("");
  location.reload();
}

function signIn() {
  const key = h("input", { name: "key", type: "password", required: true, autocomplete: "off", pattern: "\\s*[!-~]+\\s*" });
  const progress = new Region();
  const submit = () =>
    progress.load("Checking the key…", async () => {
      useKey(key.value.trim());
      await refresh();
      start();
      return null;
    });
  const intro = heading(
    "This server needs a key",
    "Ask whoever runs it for one. They make it with “provd keys add”. It is kept only until you close this tab.",
  );
  fill(
    part("main"),
    h("div", { class: "measure" }, intro, form(submit, row(field("Your key", key), submitButton("Sign in"))), progress.element),
  );
  key.focus();
}

holdDroppedFiles();
refresh().then(start, (error) => (error instanceof Refusal && error.status === 401 ? signIn() : fill(part("main"), problem(error))));
