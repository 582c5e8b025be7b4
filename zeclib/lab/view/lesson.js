// One of the course's notebooks, from its opening to its closing.
/** @import { Course } from "./course.js" */
/** @import { Borrowed, Cell, Executed, NotebookPanel, StoredCell } from "./jupyter.js" */
/** @import { Kept } from "./link.js" */
/** @import { Tab } from "./tab.js" */
import { Bar } from "./bar.js";
import { Cells } from "./cells.js";
import { isCode, isShipped, onSite, shippedCells, sourceOf } from "./course.js";
import { onShow } from "./dom.js";
import { Edits } from "./edits.js";
import { NotebookFile } from "./file.js";
import { Link } from "./link.js";
import { News } from "./news.js";
import { Place } from "./place.js";
import { Reader } from "./reader.js";
import { Runner } from "./runner.js";

const LAST_WORDS = 1500; // milliseconds that a page which is leaving waits for its kernel

export class Lesson {
  /** @type {"starting" | "running" | "ready" | "waiting"} the last is for leave to run */
  state = "starting";
  /** @type {Runner | null} It needs the course's own cells, which have to be fetched. */
  runner = null;
  /** @type {Cells | null} */
  #cells = null;
  /** @type {StoredCell[]} */
  #shipped = [];
  /** @type {(() => void) | null} It is set while the kernel's start is held back. */
  #startKernel = null;
  #redraw = 0;

  /**
   * @param {Tab} tab
   * @param {NotebookPanel} panel
   * @param {{ course: Course, name: string, mayBeLeftOver: boolean }} opened
   * @param {Borrowed} jupyter
   */
  constructor(tab, panel, { course, name, mayBeLeftOver }, jupyter) {
    this.tab = tab;
    this.panel = panel;
    this.course = course;
    this.name = name;
    const { content, sessionContext } = panel;
    if (mayBeLeftOver) this.#holdBackKernel();
    const reloaded = () => this.state !== "starting" && this.restart();
    /** @param {string[]} code */
    const written = (code) => isShipped(name) || this.link.trust(code);
    this.file = new NotebookFile(panel, () => this.isPage, reloaded, written);
    const about = () => ({ notebook: name, code: this.runner?.added ?? [] });
    this.link = new Link(sessionContext, about, (kept, isFirst) => this.#hear(kept, isFirst));
    this.edits = new Edits(content, this.file, this.link);
    this.reader = new Reader(this);
    this.place = new Place(content, {
      chosen: (spot) => this.reader.keepPlace(spot),
      scrolled: () => this.draw(),
    });
    this.news = new News(this);
    this.bar = new Bar(this);
    this.bar.node.append(this.news.node, this.reader.dialog.node);
    panel.node.prepend(this.bar.node);
    panel.addClass("zl-lesson");
    panel.toggleClass("zl-page", tab.showsPages);
    tab.followLinks(this);
    this.#open(jupyter).catch((error) => this.news.fail("This could not start by itself", error));
  }

  /** @returns {boolean} False while it is shown in full JupyterLab. */
  get isPage() {
    return this.panel.hasClass("zl-page");
  }

  /** @param {Borrowed} jupyter */
  async #open({ CodeCell, NotebookActions }) {
    const { tab, panel } = this;
    [this.#shipped] = await Promise.all([shippedCells(this.name), panel.context.ready]);
    if (panel.isDisposed) return;
    const runner = new Runner(this.file, this.#shipped, this.link, CodeCell, () => this.draw());
    const teaches = this.#shipped.some(({ metadata }) => metadata.tags?.includes("teaches"));
    this.runner = runner;
    this.#cells = new Cells(panel.content, runner, this.edits, teaches);
    this.#cells.guard(() => this.isPage);
    this.#cells.typeAfterDoubleClick();
    this.#cells.draw(this.isPage);
    this.#watch(runner, NotebookActions);
    await panel.revealed;
    await tab.arrived;
    if (panel.isDisposed) return;
    this.file.ignoreOutputs();
    await this.#firstShown();
    this.#startKernel?.();
    this.#startKernel = null;
    await panel.sessionContext.ready;
    if (panel.isDisposed) return;
    if (!onSite) await runner.endEarlierWork(tab.app.serviceManager.kernels);
    await this.link.open();
    await this.run();
  }

  /**
   * Only a lesson that is looked at runs. Each time that it comes on show, the others are closed.
   * @returns {Promise<void>}
   */
  #firstShown() {
    const { tab, panel, place } = this;
    return new Promise((resolve) => {
      const observer = onShow(panel.node, () => {
        const heading = tab.takeHeading(panel.context.path);
        if (heading) place.choose({ heading });
        if (document.activeElement === document.body) place.takeFocus();
        tab.keepOnly(this).catch(console.warn);
        this.draw();
        resolve();
      });
      panel.disposed.connect(() => observer.disconnect());
    });
  }

  /** Jupyter starts a kernel for each notebook that it opens. This one's waits to be looked at. */
  #holdBackKernel() {
    const { sessionContext } = this.panel;
    const initialize = sessionContext.initialize.bind(sessionContext);
    /** @type {Promise<void>} */
    const shown = new Promise((resolve) => {
      this.#startKernel = resolve;
    });
    sessionContext.initialize = () => shown.then(initialize);
  }

  /**
   * @param {Runner} runner
   * @param {Borrowed["NotebookActions"]} NotebookActions
   */
  #watch(runner, NotebookActions) {
    const { panel, edits } = this;
    panel.context.model.contentChanged.connect(() => {
      edits.sendSoon();
      this.draw();
    });
    panel.node.addEventListener("focusout", () => edits.send());
    panel.sessionContext.statusChanged.connect(() => this.reader.draw());
    panel.sessionContext.kernelChanged.connect(() => this.reader.draw());
    const panels = new MutationObserver(() => this.draw());
    const attributeFilter = ["data-done", "data-learner"];
    panels.observe(panel.content.node, { subtree: true, attributeFilter });
    panel.node.addEventListener("zl-drawn", () => this.draw());
    panel.node.addEventListener("zl-restart", (event) => {
      event.preventDefault();
      if (this.#mayEndPython()) this.restart();
    });
    /** @type {(sender: unknown, news: Executed) => Promise<void>} */
    const ran = async (_, { notebook, cell, success, error }) => {
      const reachedItsEnd = success || error?.errorName;
      if (notebook !== panel.content || !isCode(cell) || !reachedItsEnd) return;
      const source = sourceOf(cell);
      if (this.state === "waiting") this.state = "ready";
      await this.link.open().catch(console.warn); // Jupyter's menu may have restarted the kernel
      runner.ended(cell, source);
      this.draw();
    };
    NotebookActions.executed.connect(ran);
    panel.disposed.connect(() => {
      NotebookActions.executed.disconnect(ran);
      panels.disconnect();
    });
  }

  /** @type {(kept: Kept, isFirst: boolean) => void} */
  #hear(kept, isFirst) {
    if (this.panel.isDisposed) return;
    const isAnother = kept.learner !== this.edits.learner;
    this.edits.take(kept, isFirst);
    const changed = this.isPage ? this.edits.layOver() : [];
    this.reader.take(kept);
    this.draw();
    if (isAnother) return this.#runAgain(changed);
    // The change came from a loaded file or from another tab, so it is shown and not run.
    for (const cell of this.state === "starting" ? [] : changed) {
      if (this.runner?.isOwn(cell)) this.runner.run(cell, { asked: false });
      else this.runner?.hold(cell);
    }
  }

  /**
   * Bring the page into line with cells that have been given someone else's code.
   * @param {Cell[]} swapped
   */
  #runAgain(swapped) {
    if (!swapped.length || this.state === "starting") return;
    this.run({ from: this.state === "ready" ? swapped[0] : undefined, swapped });
  }

  /** Take the reader's word for the file's code, and run the lesson. */
  async trustAndRun() {
    this.link.trust(this.runner?.unknown ?? []);
    await this.run();
  }

  /** @param {{ from?: Cell, swapped?: Cell[] }} options */
  async run({ from, swapped = [] } = {}) {
    const { panel, runner, place } = this;
    if (!runner || panel.isDisposed) return;
    const runs = runner.canRunUnasked;
    this.state = runs ? "running" : "waiting";
    delete panel.node.dataset.ran;
    place.settled = false;
    this.draw();
    if (!runs || !(await runner.runAll({ from, swapped })) || panel.isDisposed) return;
    this.file.ignoreOutputs();
    this.state = "ready";
    place.settled = true;
    panel.node.dataset.ran = "";
    this.draw();
  }

  /** Start Python again, and run the lesson. */
  async restart() {
    delete this.panel.node.dataset.ran;
    this.state = "starting";
    this.draw();
    try {
      await this.runner?.restart();
      await this.link.open();
      await this.run();
    } catch (error) {
      this.news.fail("Python could not be started again", error);
    }
  }

  draw() {
    this.#redraw ||= setTimeout(() => {
      this.#redraw = 0;
      if (this.panel.isDisposed || !this.#cells) return;
      this.#cells.draw(this.isPage);
      this.bar.draw();
      this.news.draw();
      this.reader.draw();
    }, 100);
  }

  /**
   * A page shows the learner's code. Full JupyterLab shows the file's, since that is what it saves.
   * @param {boolean} asPage
   */
  showAsPage(asPage) {
    const swapped = asPage ? this.edits.layOver() : this.edits.lift();
    this.panel.toggleClass("zl-page", asPage);
    this.#cells?.draw(asPage); // at once, or a quick double click would find them still locked
    this.panel.update(); // or the notebook would keep the size that it had as a page
    this.news.withdraw();
    if (!asPage && swapped.length) {
      const words = `This is the notebook's file, which everyone at this computer shares.
        Your own changes to its cells are kept, and come back with Lesson view.`;
      this.news.ask(words, { OK: null });
    }
    if (this.state !== "starting") this.link.open().catch(console.warn);
    // A teacher who has been changing their lesson sees it as a learner now will.
    if (asPage && !isShipped(this.name) && this.state !== "starting") this.run({ swapped });
    else this.#runAgain(swapped);
    this.draw();
  }

  /** Put the text and code back as the course has them, and keep whatever was there. */
  async freshCopy() {
    if (!this.#mayEndPython()) return;
    const { tab, file, news } = this;
    if (!this.runner) return; // the course's own cells have not come yet
    const before = this.state;
    this.state = "starting";
    try {
      await file.saveChanges();
      const aside = await file.putBack(tab.app.serviceManager.contents, this.#shipped);
      const words = [
        "This is a fresh copy, with your answers.",
        this.edits.setAside() ? "Your own code is kept under its cell." : "",
        aside ? `The notebook's file as it was is kept as ${aside}.` : "",
      ];
      news.ask(words.join(" "), { ...(aside && { "Open that": () => tab.go(aside) }), OK: null });
    } catch (error) {
      this.state = before;
      return news.fail("A fresh copy could not be made, and nothing has been lost", error);
    }
    this.place.choose({});
    await this.restart();
  }

  /** Send the kernel the last edits, and the reader's place. */
  sendAll() {
    this.edits.send();
    this.reader.sendPlace();
  }

  /** Send them, and give the kernel a moment to save them. */
  async finishSending() {
    this.sendAll();
    if (!this.link.kept || !this.link.isOpen) return;
    const saved = this.runner?.kernel?.requestExecute({ code: "", silent: true }).done;
    await Promise.race([saved?.catch(() => {}), new Promise((go) => setTimeout(go, LAST_WORDS))]);
  }

  /**
   * Close it, if it is still unwanted by then.
   * @param {() => boolean} isUnwanted
   */
  async close(isUnwanted) {
    const { panel } = this;
    // Closed half way through its start, a kernel would stay connected to this page for good.
    if (!this.#startKernel) await panel.sessionContext.ready;
    await this.finishSending();
    if (!isUnwanted() || panel.isDisposed) return;
    if (!this.#mayEndPython()) {
      await this.tab.app.commands.execute("docmanager:open", { path: panel.context.path });
      return;
    }
    this.link.close();
    panel.dispose();
  }

  /** A panel may hold work that only Python has, such as a markbook on a shared computer. */
  #mayEndPython() {
    const words = "This page has changes that you have not downloaded. Go on without them?";
    return !this.panel.node.querySelector("[data-unsaved]") || confirm(words);
  }
}
