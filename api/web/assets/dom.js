// Building elements. A string only ever becomes a text node, so nothing from the corpus can be markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Makes an element. An attribute whose value is a function is a listener for the event of that name.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | ((event: Event) => unknown)>} attributes
 * @param {...(Child | Child[])} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(element, ...children);
}

/**
 * Replaces an element's children.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {...(Child | Child[])} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat()) if (child) parent.append(child);
  return parent;
}

/**
 * Links a text if the address is http or https. Either way its direction cannot affect what surrounds it.
 * @param {string} text
 * @param {string} address
 */
export function outsideLink(text, address) {
  const isWeb = /^https?:\/\//i.test(address) && URL.canParse(address);
  return h("bdi", {}, isWeb ? h("a", { href: address, target: "_blank", rel: "noopener noreferrer" }, text) : text);
}

/**
 * The address of a view. Empty parameters are left out.
 * @param {string} view
 * @param {Record<string, string>} parameters
 */
export function addressOf(view, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value !== "")).toString();
  return `#/${view}${query && "?"}${query}`;
}

/**
 * Goes to a view, or shows it afresh if it is the present one.
 * @param {string} view
 * @param {Record<string, string>} parameters
 */
export function go(view, parameters = {}) {
  const address = addressOf(view, parameters);
  if (address === location.hash) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = address;
}

/**
 * @param {string} title
 * @param {string} lead
 */
export function heading(title, lead) {
  return h("header", { class: "intro" }, h("h1", { tabindex: -1 }, title), h("p", {}, lead));
}

/** @param {...(Child | Child[])} children */
export function note(...children) {
  return h("p", { class: "note" }, ...children);
}
