// What a lesson needs whatever the user's settings say. They are changed for its notebook alone.
/** @import { NotebookPanel } from "./jupyter.js" */

/**
 * Call this before the notebook is put in the page, as Jupyter cannot stop windowing cleanly after.
 * Returns a function that gives the notebook the user's settings again.
 * @param {NotebookPanel} panel
 */
export function overruleSettings(panel) {
  const { content, sessionContext } = panel;
  const held = [
    // Hidden in any way but Lumino's plain one, a page would still count as on show.
    hold(panel, "hiddenMode", () => 0),
    // Every cell stays in the page, for the steps, for screen readers and for the browser's search.
    hold(content, "notebookConfig", (usual) => ({ ...usual, windowingMode: "none" })),
    // A notebook from another Jupyter may name a kernel that this one lacks.
    hold(sessionContext, "kernelPreference", (usual) => ({ ...usual, autoStartDefault: true })),
  ];
  return () => {
    for (const release of held) release();
  };
}

/**
 * Pass a property's value through `amend` whenever it is set, until the returned function is called.
 * @param {object} owner
 * @param {string} name
 * @param {(usual: object) => unknown} amend
 */
function hold(owner, name, amend) {
  const prototype = Object.getPrototypeOf(owner);
  const get = () => Reflect.get(prototype, name, owner);
  let usual = get();
  /** @param {object} value */
  const set = (value) => {
    usual = value;
    Reflect.set(prototype, name, amend(value), owner);
  };
  Object.defineProperty(owner, name, { get, set, configurable: true });
  set(usual);
  return () => Reflect.deleteProperty(owner, name) && Reflect.set(owner, name, usual);
}
