// Runs a lesson's cells. Unasked, it runs only code that is the lesson's own, or that this learner
// has run to its end at this computer. Code is the lesson's own if it came with zeclib, or if this
// user wrote it in the file or agreed to run it. A run that nobody asked for records no answer.
/** @import { NotebookFile } from "./file.js" */
/** @import { Borrowed, Cell, Kernels, StoredCell } from "./jupyter.js" */
/** @import { Link } from "./link.js" */
import { isCode, memory, sourceOf } from "./course.js";

const LONG = 5000; // milliseconds, after which a cell may be endless
/** @param {Cell} cell */
const errorOf = (cell) => cell.model.outputs.toJSON().find((out) => out.output_type === "error");

export class Runner {
  /** @type {Set<Cell>} the cells that were left out */
  held = new Set();
  /** @type {Set<Cell>} in their order, so the first is the one at work */
  running = new Set();
  /** @type {Cell | null} the cell that has been at work for long */
  slow = null;
  #ventured = false; // whether this kernel has been given code that did not come with zeclib
  #round = 0;

  /**
   * @param {NotebookFile} file
   * @param {StoredCell[]} shipped
   * @param {Link} link
   * @param {Borrowed["CodeCell"]} CodeCell
   * @param {() => void} changed
   */
  constructor(file, shipped, link, CodeCell, changed) {
    this.file = file;
    this.panel = file.panel;
    this.link = link;
    this.CodeCell = CodeCell;
    this.changed = changed;
    this.memory = memory(file.panel.context.path); // for what a kernel that hangs could not be told
    const code = shipped.filter((cell) => cell.cell_type === "code");
    this.shippedById = new Map(code.map(({ id, source }) => [id, source]));
    this.shipped = new Set(this.shippedById.values());
  }

  get cells() {
    return this.panel.content.widgets.filter(isCode);
  }

  get kernel() {
    return this.panel.sessionContext.session?.kernel;
  }

  /** The file's code that did not come with zeclib. */
  get added() {
    return this.file.code.filter((source) => !this.shipped.has(source));
  }

  /** As much of that as the user has neither written nor agreed to run. */
  get unknown() {
    return this.added.filter((source) => !this.link.trusted.has(source));
  }

  /** @param {Cell} cell */
  isShipped = (cell) => this.shipped.has(sourceOf(cell));
  /** @param {Cell} cell */
  isOwn = (cell) => this.isShipped(cell) || this.link.trusted.has(sourceOf(cell));
  /** @param {Cell} cell */
  failed = (cell) => Boolean(errorOf(cell));

  /**
   * The lesson's own code for this cell, if it has any.
   * @param {Cell} cell
   */
  original({ model: { id } }) {
    const inFile = this.file.sources.get(id) ?? "";
    return this.link.trusted.has(inFile) ? inFile : this.shippedById.get(id);
  }

  /** @param {Cell} cell */
  mayRun(cell) {
    // Even the course's own cell can hang, in a function that the learner has changed.
    const isStuck = this.memory.get("stuck") === cell.model.id;
    if (isStuck && !this.cells.every(this.isShipped)) return false;
    return this.isOwn(cell) || this.link.kept?.finished[cell.model.id] === sourceOf(cell);
  }

  /** False for a teacher's lesson with unknown code, or one of ours with that in place of its own. */
  get canRunUnasked() {
    if (!this.shipped.size) return !this.unknown.length;
    const here = new Set(this.cells.flatMap((cell) => [sourceOf(cell), this.original(cell)]));
    const known = this.cells.every(
      (cell) => this.original(cell) !== undefined || this.mayRun(cell),
    );
    return known || [...this.shipped].every((source) => here.has(source));
  }

  /**
   * Run the cells in order. False if a later call or a restart has taken over.
   * @param {{ from?: Cell, swapped: Cell[] }} options
   *   The `swapped` cells held someone else's code, whose names must not be left in the kernel.
   */
  async runAll({ from, swapped }) {
    const round = ++this.#round;
    if (!from) this.held.clear();
    for (const cell of this.cells.slice(from ? this.cells.indexOf(from) : 0)) {
      if (swapped.includes(cell) && !this.isOwn(cell)) await this.#runOriginal(cell);
      if (round !== this.#round || this.panel.isDisposed) return false;
      if (cell.isDisposed) continue;
      const runs = this.mayRun(cell);
      if (runs) await this.run(cell, { asked: false });
      else this.hold(cell);
      // Later cells may need what this one should have defined.
      const isMissing = !cell.isDisposed && !this.isOwn(cell) && (!runs || this.failed(cell));
      if (round === this.#round && isMissing) await this.#runOriginal(cell);
    }
    return round === this.#round;
  }

  /**
   * Leave a cell out, and take away what it showed for other code.
   * @param {Cell} cell
   */
  hold(cell) {
    this.held.add(cell);
    cell.model.outputs.clear();
  }

  /**
   * @param {Cell} cell
   * @param {{ asked: boolean }} options
   */
  async run(cell, { asked }) {
    const [source, learner] = [sourceOf(cell), this.link.kept?.learner];
    this.held.delete(cell);
    this.#ventured ||= !this.isShipped(cell);
    if (!this.isOwn(cell)) {
      this.link.send("finished", { learner, cell: cell.model.id, source: null });
    }
    this.running.add(cell);
    if (this.#ventured) this.memory.set("unfinished", true);
    const timer = setInterval(() => {
      if (!this.#ventured || this.slow || [...this.running][0] !== cell) return;
      this.slow = cell;
      this.memory.set("stuck", cell.model.id);
      this.changed();
    }, LONG);
    this.changed();
    const execute = () => this.CodeCell.execute(cell, this.panel.sessionContext);
    // It is rejected when the kernel goes, which the panels report.
    const reply = await (asked ? execute() : this.#unasked(execute)).catch(() => null);
    clearInterval(timer);
    this.running.delete(cell);
    if (this.slow === cell) this.slow = null;
    if (reply) this.ended(cell, source, learner);
    this.changed();
  }

  /**
   * Note that a cell has run to its end, whether from here or by Jupyter's own commands.
   * @param {Cell} cell
   * @param {string} source
   */
  ended(cell, source, learner = this.link.kept?.learner) {
    if (cell.isDisposed || errorOf(cell)?.ename === "KeyboardInterrupt") return;
    if (source === sourceOf(cell)) this.held.delete(cell);
    const isOwn = this.shipped.has(source) || this.link.trusted.has(source);
    if (!isOwn) this.link.send("finished", { learner, cell: cell.model.id, source });
    if (this.memory.get("stuck") === cell.model.id) this.memory.set("stuck", null);
    if (!this.running.size) this.memory.set("unfinished", null);
  }

  /** This is the one way to stop a cell that works on the site too. */
  async restart() {
    this.#round++;
    this.running.clear();
    this.slow = null;
    this.#ventured = false;
    const { sessionContext } = this.panel;
    await sessionContext.sessionManager.refreshRunning(); // the server may have ended the kernel
    if (this.kernel && !this.kernel.isDisposed) return sessionContext.restartKernel();
    sessionContext.session?.dispose();
    await sessionContext.changeKernel({ name: sessionContext.specsManager.specs.default });
  }

  /**
   * A server's kernel outlives the page, and so does an endless loop in it.
   * @param {Kernels} kernels
   */
  async endEarlierWork(kernels) {
    if (!this.memory.get("unfinished") && this.cells.every(this.isShipped)) return;
    await kernels.refreshRunning();
    const found = [...kernels.running()].find(({ id }) => id === this.kernel?.id);
    if (found?.execution_state === "busy") await this.restart();
  }

  /** @param {Cell} cell */
  async #runOriginal(cell) {
    const [code, kernel] = [this.original(cell), this.kernel];
    if (!code || !kernel) return;
    await this.#unasked(() => kernel.requestExecute({ code, silent: true }).done).catch(() => {});
  }

  /**
   * The three messages go at once, so nothing can come between them or leave the last unsent.
   * @param {() => Promise<unknown>} execute
   */
  async #unasked(execute) {
    this.link.send("unasked", { on: true });
    try {
      return execute();
    } finally {
      this.link.send("unasked", { on: false });
    }
  }
}
