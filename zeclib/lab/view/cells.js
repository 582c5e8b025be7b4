// How each cell looks in the view, and what keeps a slip of the hand from changing it.
/** @import { Edits } from "./edits.js" */
/** @import { Cell, Notebook } from "./jupyter.js" */
/** @import { Runner } from "./runner.js" */
import { isCode, sourceOf, tagged } from "./course.js";
import { button, find, make, setWords } from "./dom.js";

const LEFT_OUT = "This was left out: it did not finish last time, or you have not run it here.";

/** @typedef {{ source: string, title: string, actions: Record<string, () => void> }} Version */

export class Cells {
  /** @type {WeakMap<Cell, Strip>} */
  #strips = new WeakMap();
  #withNoCell = new Versions();

  /**
   * @param {Notebook} notebook
   * @param {Runner} runner
   * @param {Edits} edits
   * @param {boolean} teaches whether the course's own copy has a cell that is tagged so
   */
  constructor(notebook, runner, edits, teaches) {
    this.notebook = notebook;
    this.runner = runner;
    this.edits = edits;
    this.teaches = teaches;
  }

  /** @param {boolean} asPage */
  draw(asPage) {
    const { runner, edits } = this;
    const { widgets } = this.notebook;
    // A copy from before the tags cannot say which of its cells the learner needs.
    const untagged = !widgets.some((cell) => tagged(cell, "teaches") || tagged(cell, "plumbing"));
    const showAll = untagged && (this.teaches || !runner.cells.every(runner.isShipped));
    for (const [at, cell] of widgets.entries()) {
      // Only the kernel can say whether a teacher's code is the lesson's own.
      const isOwn = runner.isOwn(cell) || !runner.link.kept;
      const isChanged = !isOwn || edits.othersOf(cell.model.id).length > 0;
      const open =
        isCode(cell) && (showAll || tagged(cell, "teaches") || isChanged || runner.held.has(cell));
      const [further, follows] = [cell, widgets[at - 1]].map((c) => !!c && tagged(c, "further"));
      cell.toggleClass("zl-plumbing", isCode(cell) && !open);
      cell.toggleClass("zl-how-to-run", tagged(cell, "how-to-run"));
      cell.toggleClass("zl-further-first", further && !follows);
      cell.toggleClass("zl-further", further);
      cell.syncEditable = false; // or the lock would be saved in the file
      cell.showEditorForReadOnly = !asPage; // false also shuts a paragraph that is being edited
      // Until the kernel has said who is working, a change would be nobody's.
      const isLocked = asPage && !(open && edits.learner);
      cell.readOnly = isLocked || cell.model.getMetadata("editable") === false;
      if (asPage && cell.rendered === false) cell.rendered = true;
      if (open || this.#strips.has(cell)) this.#stripOf(cell).draw();
    }
    const title = "Your code for a cell that this lesson no longer has";
    this.#withNoCell.draw(
      edits.withNoCell().map(({ id, source }) => {
        return { source, title, actions: { "Discard it": () => edits.discard(id, source) } };
      }),
    );
    const last = widgets.at(-1)?.node;
    if (this.#withNoCell.node.parentNode !== last) last?.append(this.#withNoCell.node);
  }

  /**
   * Jupyter's shortcuts and menus cut, split, merge and convert cells. On a page they do nothing.
   * @param {() => boolean} isPage
   */
  guard(isPage) {
    const { node } = this.notebook;
    const typing = ["z", "y", "/", "tab", "escape", "enter", "arrowup", "arrowdown"];
    /** @param {Event} event */
    const editedBy = (event) => {
      const editor = /** @type {Element} */ (event.target).closest(".cm-editor");
      return this.notebook.widgets.find((cell) => cell.node.contains(editor));
    };
    /** @param {KeyboardEvent} event */
    const run = (event) => {
      const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
      const cell = key === "Enter" && (shiftKey || ctrlKey || metaKey || altKey) && editedBy(event);
      if (!cell || !isPage()) return;
      event.preventDefault();
      event.stopPropagation();
      if (isCode(cell)) this.#stripOf(cell).run();
    };
    node.addEventListener("keydown", run, true);
    node.addEventListener("keydown", (event) => {
      const isTyping = editedBy(event) && typing.includes(event.key?.toLowerCase());
      if (isPage() && !isTyping) event.stopPropagation();
    });
    node.addEventListener("contextmenu", (event) => isPage() && event.stopPropagation());
  }

  /**
   * Jupyter opens a paragraph on a double click, but goes on taking keys as commands, so that a
   * typed sentence would add, cut and convert cells. Here the keys go to the end of its text.
   */
  typeAfterDoubleClick() {
    const { notebook } = this;
    notebook.node.addEventListener("dblclick", ({ target }) => {
      const cell = notebook.activeCell;
      const wasText = /** @type {Element} */ (target).closest(".cm-editor") === null;
      if (!wasText || cell?.rendered !== false) return;
      cell.editor?.focus();
      cell.editor?.setCursorPosition(cell.editor.getPositionAt(sourceOf(cell).length));
    });
  }

  /** @param {Cell} cell */
  #stripOf(cell) {
    const strip = this.#strips.get(cell) ?? new Strip(cell, this.runner, this.edits);
    this.#strips.set(cell, strip);
    return strip;
  }
}

/** Under the code: a way to run it that needs no keyboard, and the ways back from a change. */
class Strip {
  #said = make("span", { role: "status" });
  #versions = new Versions();

  /**
   * @param {Cell} cell
   * @param {Runner} runner
   * @param {Edits} edits
   */
  constructor(cell, runner, edits) {
    this.cell = cell;
    this.runner = runner;
    this.edits = edits;
    this.go = button("▶ Run", () => this.run(), { title: "Shift+Enter" });
    this.back = button("Put back the original", () => {
      edits.turnTo(cell, runner.original(cell) ?? "");
      this.go.focus();
      this.run({ asked: false }); // they asked for the course's code, and not to answer with it
    });
    const parts = [this.go, this.back, this.#said, this.#versions.node];
    this.node = make("div", { className: "zl-view zl-strip" }, parts);
  }

  run(options = { asked: true }) {
    this.edits.send(); // first, as the run may never end
    if (this.edits.learner) this.runner.run(this.cell, options);
  }

  draw() {
    const { cell, runner, edits } = this;
    const { id } = cell.model;
    if (!this.node.isConnected) find(cell.node, ".jp-Cell-inputWrapper")?.after(this.node);
    this.go.disabled = !edits.learner;
    this.back.hidden =
      !edits.learner || [undefined, sourceOf(cell)].includes(runner.original(cell));
    const words = runner.held.has(cell) ? LEFT_OUT : "";
    setWords(this.#said, runner.running.has(cell) ? "Running…" : words);
    /** @param {string} source */
    const use = (source) => ({ "Use this version": () => this.#turnTo(source) });
    /** @type {Version[]} */
    const versions = edits.othersOf(id).map((source) => ({
      source,
      title: "You have another version of this code",
      actions: { ...use(source), "Discard it": () => edits.discard(id, source) },
    }));
    const inFile = edits.file.sources.get(id);
    if (inFile && ![sourceOf(cell), runner.original(cell)].includes(inFile)) {
      const title = "The notebook's file has another version of this code";
      versions.push({ source: inFile, title, actions: use(inFile) });
    }
    this.#versions.draw(versions);
  }

  /** @param {string} source */
  #turnTo(source) {
    this.edits.turnTo(this.cell, source);
    this.runner.hold(this.cell);
    this.go.focus();
  }
}

/** Versions of some code that are not in a cell, each folded under its title. */
class Versions {
  node = make("div", { className: "zl-view zl-versions" });
  #drawn = "[]";

  /** @param {Version[]} versions */
  draw(versions) {
    if (JSON.stringify(versions) === this.#drawn) return;
    this.#drawn = JSON.stringify(versions);
    const folds = versions.map(({ source, title, actions }) =>
      make("details", {}, [
        make("summary", {}, title),
        make("pre", { tabIndex: 0 }, source),
        ...Object.entries(actions).map(([words, act]) => button(words, act)),
      ]),
    );
    this.node.replaceChildren(...folds);
  }
}
