// A learner's changes to cells. They are kept in that learner's progress, and laid over the file's.
/** @import { NotebookFile } from "./file.js" */
/** @import { Cell, Notebook } from "./jupyter.js" */
/** @import { Kept, Link } from "./link.js" */
import { isCode, memory, sourceOf } from "./course.js";

const PAUSE = 400; // milliseconds after the last key, before an edit is sent

/**
 * @typedef {object} Unsent An edit that the kernel has not yet confirmed.
 * @property {string | null} source null if the cell is as the file has it
 * @property {string[]} replaced the versions that the learner saw, and is done with
 * @property {number} number
 */

export class Edits {
  /** Whose they are. It is empty until the kernel has said. */
  learner = "";
  /** @type {Kept["edits"]} */
  #kept = {};
  /** @type {Record<string, Unsent>} The browser has a copy, which outlives the page and kernel. */
  #unsent = {};
  /** @type {WeakMap<Cell, string>} what each cell held when it was last filled in or sent */
  #shown = new WeakMap();
  #count = 0;
  #pause = 0;

  /**
   * @param {Notebook} notebook
   * @param {NotebookFile} file
   * @param {Link} link
   */
  constructor(notebook, file, link) {
    this.notebook = notebook;
    this.file = file;
    this.link = link;
    this.memory = memory(file.panel.context.path);
  }

  get #cells() {
    return this.notebook.widgets.filter(isCode);
  }

  /** Send what has been typed, once the typing stops. */
  sendSoon() {
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.send(), PAUSE);
  }

  /** Send what has been typed, now. */
  send() {
    if (this.notebook.isDisposed) return;
    for (const cell of this.#cells) {
      const [shown, source] = [this.#shown.get(cell), sourceOf(cell)];
      if (shown === undefined || shown === source) continue;
      this.#shown.set(cell, source);
      this.#keep(cell.model.id, source, [shown]);
    }
  }

  /**
   * Take in what the kernel has.
   * @param {Kept} kept
   * @param {boolean} isFirst whether the link is new, and so has had nothing from this page
   */
  take(kept, isFirst) {
    const isAnother = kept.learner !== this.learner;
    this.send(); // for whoever typed it
    this.#kept = kept.edits;
    if (isAnother) {
      // Even where their code is the same, Ctrl+Z would bring back what the last learner wrote.
      for (const cell of this.#cells) cell.model.sharedModel.clearUndoHistory();
      this.learner = kept.learner;
      this.#unsent = this.memory.get(`unsent ${this.learner}`) ?? {};
    }
    for (const [id, { source, number }] of Object.entries(this.#unsent)) {
      if (isAnother || isFirst) this.#keep(id, source, []);
      else if (number <= kept.received) this.#note(id, null);
    }
  }

  /** Put the learner's code in the cells. Returns the cells that this has changed. */
  layOver() {
    this.send();
    return this.#cells.filter((cell) => {
      const source = this.#own(cell.model.id) ?? this.#inFile(cell);
      this.#shown.set(cell, source);
      return fill(cell, source);
    });
  }

  /** Put the file's code back in the cells, and watch them no more. Returns those that changed. */
  lift() {
    this.send();
    const laidOver = this.#cells.filter((cell) => this.#shown.delete(cell));
    return laidOver.filter((cell) => fill(cell, this.#inFile(cell)));
  }

  /**
   * The learner's other versions of a cell, such as one that was written at another computer.
   * @param {string} id
   */
  othersOf(id) {
    const gone = [this.#own(id), ...(this.#unsent[id]?.replaced ?? [])];
    return (this.#kept[id]?.others ?? []).filter((source) => !gone.includes(source));
  }

  /** Their code for cells that this copy of the notebook does not have, each with the cell's id. */
  withNoCell() {
    const here = new Set(this.#cells.map((cell) => cell.model.id));
    const ids = Object.keys(this.#kept).filter((id) => !here.has(id));
    return ids.flatMap((id) =>
      [this.#own(id), ...this.othersOf(id)].flatMap((source) => (source ? [{ id, source }] : [])),
    );
  }

  /**
   * Put another version in the cell. What was there stays on offer.
   * @param {Cell} cell
   * @param {string} source
   */
  turnTo(cell, source) {
    this.send();
    this.#keep(cell.model.id, source, []);
    this.layOver();
  }

  /**
   * @param {string} id
   * @param {string} source
   */
  discard(id, source) {
    this.send();
    const own = this.#own(id);
    this.#keep(id, own === source ? null : own, [source]);
  }

  /** Show every cell as the file has it. The learner's code stays on offer. True if there was any. */
  setAside() {
    this.send();
    const ids = Object.keys({ ...this.#kept, ...this.#unsent });
    const changed = ids.filter((id) => this.#own(id) !== null);
    for (const id of changed) this.#keep(id, null, []);
    return changed.length > 0;
  }

  /** @param {string} id */
  #own(id) {
    return (this.#unsent[id] ?? this.#kept[id])?.source ?? null;
  }

  /** @param {Cell} cell */
  #inFile(cell) {
    return this.file.sources.get(cell.model.id) ?? sourceOf(cell);
  }

  /** @type {(id: string, source: string | null, replaced: string[]) => void} */
  #keep(id, source, replaced) {
    const edit = {
      source: source === this.file.sources.get(id) ? null : source,
      replaced: [...(this.#unsent[id]?.replaced ?? []), ...replaced],
      number: ++this.#count,
    };
    this.#note(id, edit);
    this.link.send("edit", { learner: this.learner, cell: id, ...edit });
  }

  /** @type {(id: string, edit: Unsent | null) => void} */
  #note(id, edit) {
    if (edit) this.#unsent[id] = edit;
    else delete this.#unsent[id];
    this.memory.set(`unsent ${this.learner}`, Object.keys(this.#unsent).length && this.#unsent);
  }
}

/**
 * Give a cell this code. True if that changed it.
 * @param {Cell} cell
 * @param {string} source
 */
function fill(cell, source) {
  if (sourceOf(cell) === source) return false;
  cell.model.sharedModel.setSource(source);
  cell.model.sharedModel.clearUndoHistory(); // it was not typed, so it is not for undoing
  return true;
}
