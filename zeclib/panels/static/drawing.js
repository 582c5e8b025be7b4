// Draws what Python has sent, and keeps the learner's focus and the latest verdict in sight.

import { fill } from "./patching.js";

/** @import { Model } from "./jupyter.d.ts" */

/** @type {WeakSet<Element>} Questions, and tops of pages, that have been drawn before. */
const seen = new WeakSet();

/**
 * @param {HTMLElement} root
 * @param {Model} model
 * @param {() => void} amend Makes the page's own changes to what Python drew.
 */
export function draw(root, model, amend) {
  const active = /** @type {HTMLElement | null} */ (document.activeElement);
  const focused = root.contains(active) ? active : null;
  const verdict = () => focused?.closest(".zl-step, .zl-exercise")?.querySelector(".zl-mark");
  const said = verdict()?.textContent;
  if (!fill(root, model.get("_html"), model)) model.send({ lost: null });
  amend();
  const [top, question] = [newIn(root, "[data-top]"), newIn(root, ".zl-question")];
  if (!focused) return;
  if (focused !== document.activeElement) {
    const heir = root.contains(focused) ? focused : (root.querySelector("[data-home]") ?? root);
    /** @type {HTMLElement} */ (heir).focus({ preventScroll: true });
    // A box that has taken over the keys must be seen.
    if (heir !== focused && heir.matches("input")) heir.scrollIntoView({ block: "nearest" });
  }
  if (verdict()?.textContent !== said) verdict()?.scrollIntoView({ block: "nearest" });
  top?.scrollIntoView({ block: "nearest" }); // a new page may follow a long one
  question?.focus();
}

/**
 * The element that matches, if this drawing is its first.
 * @param {HTMLElement} root
 * @param {string} selector
 */
function newIn(root, selector) {
  const found = /** @type {HTMLElement | null} */ (root.querySelector(selector));
  if (!found || seen.has(found)) return null;
  seen.add(found);
  return found;
}

/**
 * Style sheets are shared by the whole page, so each is added once.
 * @param {Record<string, string>} sheets
 */
export function addSheets(sheets) {
  for (const [name, css] of Object.entries(sheets)) {
    const style = document.getElementById(`zl-${name}`) ?? document.createElement("style");
    if (style.textContent !== css) Object.assign(style, { id: `zl-${name}`, textContent: css });
    if (!style.isConnected) document.head.append(style);
  }
}
