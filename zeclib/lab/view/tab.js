// One tab of the browser shows one lesson, and keeps one kernel: links, Back and Forward.
/** @import { Course } from "./course.js" */
/** @import { App } from "./jupyter.js" */
/** @import { Lesson } from "./lesson.js" */
import { config, inAddress, jupyterHome, memory, onSite, placeOf } from "./course.js";

// In milliseconds. A kernel has no page for a moment as it starts, and while its page reloads.
const GRACE = 3000;

export class Tab {
  /** What this tab knows, even after a reload. */
  memory = memory("", "sessionStorage");
  /** @type {Set<Lesson>} */
  #lessons = new Set();
  /** @type {Lesson | null} */
  #current = null;
  /** @type {Map<string, Course>} those that have been opened in this tab, by folder */
  #courses = new Map();
  #hasArrived = false;
  #hasLeftOvers = false;

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.isLab = app.shell.hasClass("jp-LabShell"); // or else Jupyter Notebook, with one document
    /** JupyterLab first brings back all that was open last time, and then what the address names. */
    this.arrived = (this.isLab ? app.restored : Promise.resolve()).then(async () => {
      if (this.#hasLeftOvers && config.treePath) await this.#open(config.treePath);
      this.#hasArrived = true;
    });
    window.addEventListener("popstate", () => {
      const path = location.pathname.match(/\/tree\/(.+)/)?.[1];
      const followsAddress = this.isLab && this.#current && this.showsPages;
      if (followsAddress && path) this.#open(decodeURIComponent(path));
    });
    window.addEventListener("pagehide", () => {
      for (const lesson of this.#lessons) lesson.sendAll();
    });
  }

  /** False while the reader has asked for full JupyterLab. */
  get showsPages() {
    return !this.memory.get("full");
  }

  /** @param {Lesson} lesson */
  add(lesson) {
    this.#lessons.add(lesson);
    this.#courses.set(lesson.course.folder, lesson.course);
    lesson.panel.disposed.connect(() => this.#lessons.delete(lesson));
  }

  /**
   * Whether that notebook may only have been brought back from last time, and so never be seen.
   * @param {string} path
   */
  mayBeLeftOver(path) {
    const mayBe = this.isLab && !this.#hasArrived && path !== config.treePath;
    this.#hasLeftOvers ||= mayBe;
    return mayBe;
  }

  /**
   * Close every other lesson, and end the kernels that no page is using. Binder has little memory.
   * @param {Lesson} lesson the one that has come on show
   */
  async keepOnly(lesson) {
    this.#current = lesson;
    if (!this.showsPages) return;
    const others = [...this.#lessons].filter((each) => each !== lesson);
    await Promise.all(others.map((each) => each.close(() => this.#current !== each)));
    await new Promise((go) => setTimeout(go, GRACE / 10)); // the server hears of the closing
    const unused = await this.#unusedSessions();
    if (!unused.length) return;
    await new Promise((go) => setTimeout(go, GRACE));
    const still = (await this.#unusedSessions()).filter((id) => unused.includes(id));
    await Promise.allSettled(still.map((id) => this.app.serviceManager.sessions.shutdown(id)));
  }

  /**
   * Show every open lesson as a page, or else in full JupyterLab.
   * @param {Lesson} lesson the one in which the reader asked
   * @param {boolean} asPages
   */
  async showPages(lesson, asPages) {
    if (asPages) for (const each of this.#lessons) await each.file.saveChanges();
    this.memory.set("full", !asPages);
    if (!asPages && onSite && !this.isLab) return this.#leaveFor("lab", lesson.panel.context.path);
    for (const each of this.#lessons) each.showAsPage(asPages);
    lesson.place.takeFocus();
    window.dispatchEvent(new Event("resize")); // so that Jupyter lays itself out again
    await this.keepOnly(lesson);
  }

  /**
   * Go to another notebook, at a heading if one is given.
   * @param {string} path
   */
  async go(path, heading = "") {
    this.memory.set("begun", true);
    if (path === this.#current?.panel.context.path) return this.#current.place.choose({ heading });
    this.memory.set(`heading ${path}`, heading);
    if (!this.isLab || onSite) return this.#leaveFor("notebooks", path);
    await this.app.commands.execute("docmanager:open", { path });
  }

  /**
   * The heading that a link to this notebook named. It is given only once.
   * @param {string} path
   * @returns {string | null}
   */
  takeHeading(path) {
    const heading = this.memory.get(`heading ${path}`);
    this.memory.set(`heading ${path}`, null);
    return heading;
  }

  /**
   * Jupyter hands each link to a file to its handler, with the file's path.
   * @param {Lesson} lesson
   */
  followLinks(lesson) {
    const { rendermime } = lesson.panel.content;
    const usual = rendermime.linkHandler;
    if (!usual) return;
    rendermime.linkHandler = {
      ...usual,
      handleLink: (link, path, id = "") => {
        link.addEventListener("click", (event) => {
          if (!lesson.isPage || !placeOf(path)) return;
          event.preventDefault();
          event.stopImmediatePropagation();
          this.go(path, decodeURIComponent(id.slice(1)));
        });
        usual.handleLink(link, path, id);
      },
    };
  }

  /**
   * Open what an address names, if that is a file. JupyterLab itself reports one that is missing.
   * @param {string} path
   */
  async #open(path) {
    const { commands, serviceManager } = this.app;
    const found = await serviceManager.contents.get(path, { content: false }).catch(() => null);
    if (found && found.type !== "directory") await commands.execute("docmanager:open", { path });
  }

  /** The sessions of the course's notebooks to which no page is connected, in any browser. */
  async #unusedSessions() {
    const { kernels, sessions } = this.app.serviceManager;
    await Promise.all([kernels.refreshRunning(), sessions.refreshRunning()]);
    const inUse = [...kernels.running()].filter((each) => each.connections).map(({ id }) => id);
    const open = [...this.#lessons].map(({ panel }) => panel.context.path);
    const courses = [...this.#courses.values()];
    return [...sessions.running()]
      .filter(({ path }) => courses.some((course) => course.has(path)) && !open.includes(path))
      .filter(({ kernel }) => !inUse.includes(kernel?.id ?? ""))
      .map(({ id }) => id);
  }

  /**
   * Load another page. On the site its kernel goes with this one, so the last edits must be in.
   * @param {string} application
   * @param {string} path
   */
  async #leaveFor(application, path) {
    const file = inAddress(path);
    const address = onSite ? `${application}/index.html?path=${file}` : `${application}/${file}`;
    await Promise.all([...this.#lessons].map((lesson) => lesson.finishSending()));
    location.assign(new URL(address, jupyterHome));
  }
}
