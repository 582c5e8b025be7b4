// What a lesson needs whatever the user's settings say. They are changed for this notebook alone.
/** @import { NotebookPanel } from "./jupyter.js" */

/** @param {NotebookPanel} panel */
export function overruleSettings(panel) {
  // Hidden in any way but Lumino's plain one, a page would still count as on show.
  hold(panel, "hiddenMode", () => 0);
  // Every cell stays in the page, for its steps, for screen readers and for the browser's search.
  hold(panel.content, "notebookConfig", (config) => ({ ...config, windowingMode: "none" }));
  // A notebook from another Jupyter may name a kernel that this one lacks.
  hold(panel.sessionContext, "kernelPreference", (rest) => ({ ...rest, autoStartDefault: true }));
}

/**
 * Pass a property's value through `amend`, now and whenever Jupyter sets it.
 * @param {object} owner
 * @param {string} name
 * @param {(value: object) => unknown} amend
 */
function hold(owner, name, amend) {
  const usual = Object.getPrototypeOf(owner);
  const get = () => Reflect.get(usual, name, owner);
  /** @param {object} value */
  const set = (value) => Reflect.set(usual, name, amend(value), owner);
  Object.defineProperty(owner, name, { get, set });
  set(get());
}
