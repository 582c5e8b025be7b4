// The bar over a lesson: its steps, who is working, saving, and the other lessons.
/** @import { Child } from "./dom.js" */
/** @import { Lesson } from "./lesson.js" */
import { jupyterHome, onSite, version } from "./course.js";
import { button, find, make, setWords } from "./dom.js";
import { FRESH } from "./news.js";
import { Steps } from "./steps.js";

export class Bar {
  /** @param {Lesson} lesson */
  constructor(lesson) {
    this.lesson = lesson;
    const { lessons, titles, pathOf } = lesson.course;
    const at = lessons.indexOf(lesson.name);
    /** @type {(name: string | undefined, sign: string, words: string) => Child} */
    const turn = (name, sign, words) => {
      if (at < 0 || !name) return null;
      const title = `${words}: ${titles.get(name)}`;
      return button(sign, () => lesson.tab.go(pathOf(name)), { title, ariaLabel: title });
    };
    this.steps = new Steps(lesson.place);
    this.who = button("", () => this.#showLearner(), { className: "zl-who", hidden: true });
    this.save = button("Save progress", () => this.#press("download"), {
      className: "zl-save",
      title: "Download your work in every lesson, as one small file",
      hidden: true,
    });
    this.load = button("Load a progress file", () => this.#press("load"), { hidden: true });
    const menu = this.#menu("zl-lessons", titles.get(lesson.name) ?? "", this.#lessons());
    menu.addEventListener("toggle", () => menu.open && this.#listAgain(menu));
    const row = make("nav", { className: "zl-bar-row", ariaLabel: "This lesson" }, [
      turn(lessons[at - 1], "‹", "Previous lesson"),
      menu,
      turn(lessons[at + 1], "›", "Next lesson"),
      this.steps.node,
      this.who,
      this.save,
      this.#menu("zl-more", "More", this.#more()),
    ]);
    const back = button("Lesson view", () => this.#showPages(true), { className: "zl-to-page" });
    this.node = make("div", { className: "zl-view zl-top" }, row, back);
  }

  draw() {
    const learner = this.#find("[data-learner]")?.dataset.learner;
    setWords(this.who, learner || "Add your name");
    this.who.title = learner ? `Working as ${learner}` : "";
    this.who.hidden = learner === undefined;
    this.save.hidden = this.load.hidden = !this.#find(".zl-progress");
    this.steps.draw();
  }

  #lessons() {
    const { course, tab, name: here } = this.lesson;
    const { href } = new URL("../index.html", jupyterHome);
    const entries = [...course.titles]
      .filter(([name]) => name.startsWith("notebooks/"))
      .map(([name, title]) =>
        button(title, () => tab.go(course.pathOf(name)), { ariaCurrent: `${name === here}` }),
      );
    return onSite ? [make("a", { href }, "Front page"), ...entries] : entries;
  }

  /**
   * A lesson may have been made, or pulled from a repository, since this page opened.
   * @param {HTMLElement} menu
   */
  async #listAgain(menu) {
    const { course } = this.lesson;
    const before = `${[...course.titles]}`;
    await course.look();
    if (before === `${[...course.titles]}`) return;
    find(menu, ".zl-menu")?.replaceChildren(...this.#lessons());
  }

  #more() {
    const { lesson } = this;
    const showCode = button("Show all the code", () => {
      showCode.ariaPressed = `${lesson.panel.node.classList.toggle("zl-all-code")}`;
    });
    showCode.ariaPressed = "false";
    const recolour = () => {
      const theme = `JupyterLab ${document.body.dataset.jpThemeLight === "false" ? "Light" : "Dark"}`;
      lesson.tab.app.commands.execute("apputils:change-theme", { theme });
    };
    const offerFreshCopy = () => {
      const words = `Put this page's text and code back as the course has them? Your answers and
        hands stay, and any code that you wrote is kept.`;
      lesson.news.ask(words, { "Yes, a fresh copy": () => lesson.freshCopy(), Cancel: null });
      lesson.news.focus();
    };
    return [
      this.load,
      showCode,
      button("Light or dark", recolour),
      button(FRESH, offerFreshCopy),
      button("Full JupyterLab", () => this.#showPages(false)),
      make("small", { className: "zl-version" }, `zeclib ${version}`),
    ];
  }

  /** @param {boolean} asPages */
  #showPages(asPages) {
    this.lesson.tab.showPages(this.lesson, asPages).catch(console.warn); // Jupyter shows a failure
  }

  /** @type {(className: string, words: string, entries: Child[]) => HTMLDetailsElement} */
  #menu(className, words, entries) {
    const summary = make("summary", {}, make("span", {}, words));
    const list = make("div", { className: "zl-menu" }, entries);
    const menu = make("details", { className }, summary, list);
    const shut = () => {
      menu.open = false;
      summary.focus();
    };
    /** @param {Event} event */
    const elsewhere = ({ target }) => {
      menu.open &&= menu.contains(/** @type {Node} */ (target));
    };
    list.addEventListener("click", shut, true);
    menu.addEventListener("keydown", ({ key }) => key === "Escape" && shut());
    for (const kind of ["pointerdown", "focusin"]) {
      this.lesson.panel.node.addEventListener(kind, elsewhere, true);
    }
    return menu;
  }

  /** @param {string} selector */
  #find(selector) {
    return find(this.lesson.panel.content.node, selector);
  }

  /** Go to the learner's panel. It is no part of the reading, so they do not lose their place. */
  #showLearner() {
    const { panel, place } = this.lesson;
    const control = this.#find(".zl-learner :is(input, button)");
    const cell = panel.content.widgets.find(({ node }) => node.contains(control));
    control?.focus({ preventScroll: true });
    place.show({ cell: cell?.model.id, past: -place.scroller.clientHeight / 3 });
  }

  /**
   * The lesson's own panel does the work. Loading may ask a question there, so go to it.
   * @param {"download" | "load"} action
   */
  #press(action) {
    const control = this.#find(`.zl-progress [data-action=${action}]`);
    if (action === "load" || control?.closest("[data-stopped]")) {
      control?.focus({ preventScroll: true });
      control?.scrollIntoView({ block: "center" });
    }
    control?.click();
  }
}
