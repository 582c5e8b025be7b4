// The notebook's file, which everyone at the computer shares. Only full JupyterLab writes to it.
/** @import { Contents, NotebookPanel, StoredCell, StoredNotebook } from "./jupyter.js" */
import { isCode, nameAside, sourceOf } from "./course.js";

// What a stored panel says to a Jupyter that has no lesson view: see panels/host.py.
const BRING_TO_LIFE = /▶ \*To bring this to life.*/;

export class NotebookFile {
  /** @type {Map<string, string>} each cell's source in the file, by its id */
  sources = new Map();
  /** @type {string[]} the sources of its code cells */
  code = [];
  #saved = "";

  /**
   * @param {NotebookPanel} panel
   * @param {() => boolean} isPage
   * @param {() => void} loaded called each time that the cells are read from the file
   * @param {(code: string[]) => void} written called with the code that each save adds to it
   */
  constructor(panel, isPage, loaded, written) {
    this.panel = panel;
    const { context } = panel;
    const { model } = context;
    const [load, save] = [model.fromJSON.bind(model), context.save.bind(context)];
    model.fromJSON = (notebook) => {
      load(withoutDeadWidgets(notebook));
      this.#noteCells();
      loaded();
    };
    // A page's cells hold one learner's code, so neither autosave nor Ctrl+S may store them.
    context.save = async () => (isPage() ? undefined : save());
    context.saveState.connect((_, state) => {
      if (state !== "completed") return;
      const before = this.code;
      this.#noteCells();
      written(this.code.filter((source) => !before.includes(source)));
    });
    const markClean = () => {
      if (isPage() && !panel.isDisposed) model.dirty = false;
    };
    model.stateChanged.connect(() => queueMicrotask(markClean));
  }

  /** Save what has been written in full JupyterLab. New outputs alone are not worth a save. */
  async saveChanges() {
    if (this.#written() !== this.#saved) await this.panel.context.save();
    this.ignoreOutputs();
  }

  /** Let Jupyter close the notebook with no question, unless something has been written in it. */
  ignoreOutputs() {
    if (this.#written() === this.#saved) this.panel.context.model.dirty = false;
  }

  /**
   * Put the course's own cells back in the file. Returns the name of the copy that keeps what was
   * there, or null if the file had nothing else, or is a teacher's own lesson.
   * @param {Contents} contents
   * @param {StoredCell[]} shipped
   */
  async putBack(contents, shipped) {
    if (!shipped.length) return null;
    const sources = shipped.map(({ source }) => source);
    if (JSON.stringify([...this.sources.values()]) === JSON.stringify(sources)) return null;
    const { context } = this.panel;
    const { content } = await contents.get(context.path, { content: true });
    const aside = await nameAside(contents, context.path);
    const file = { type: "notebook", format: "json" };
    await contents.save(aside, { ...file, content });
    const fresh = { ...content, nbformat_minor: 5, cells: shipped }; // the first to give cells ids
    await contents.save(context.path, { ...file, content: fresh });
    await context.revert();
    return aside;
  }

  #written() {
    const { widgets } = this.panel.content;
    return JSON.stringify(
      widgets.map((cell) => [cell.model.type, sourceOf(cell), cell.model.getMetadata("tags")]),
    );
  }

  #noteCells() {
    this.sources = new Map(this.panel.content.widgets.map((c) => [c.model.id, sourceOf(c)]));
    this.code = this.panel.content.widgets.filter(isCode).map(sourceOf);
    this.#saved = this.#written();
  }
}

/**
 * A stored widget has lost its kernel, and would show as an error. The words beside it stand in.
 * @param {StoredNotebook} notebook
 */
function withoutDeadWidgets(notebook) {
  for (const { data = {} } of (notebook.cells ?? []).flatMap((cell) => cell.outputs ?? [])) {
    delete data["application/vnd.jupyter.widget-view+json"];
    const words = [data["text/markdown"] ?? ""].flat().join("");
    if (words) data["text/markdown"] = words.replace(BRING_TO_LIFE, "").trimEnd();
  }
  return notebook;
}
