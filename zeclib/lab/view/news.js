// One line at the foot of the window: what the lesson is doing, or a question for its reader.
/** @import { Cell } from "./jupyter.js" */
/** @import { Lesson } from "./lesson.js" */
import { isShipped, onSite, sourceOf } from "./course.js";
import { button, find, make } from "./dom.js";

/** @typedef {Record<string, (() => unknown) | null>} Choices What each button does, by its words. */

export const FRESH = "Fresh copy, keep my work";
const ONLY_IF = "Run it only if it is yours, or your teacher's.";
const STARTING = onSite
  ? "Python is starting in your browser, which takes longest the first time. You can read on."
  : "Python is starting. You can read on.";

export class News {
  node = make("div", { className: "zl-news", role: "status" });
  /** @type {[string, Choices] | null} It stays until one of its choices is taken. */
  #question = null;
  #said = "";

  /** @param {Lesson} lesson */
  constructor(lesson) {
    this.lesson = lesson;
    this.#say(STARTING);
  }

  /** @type {(words: string, choices: Choices) => void} */
  ask(words, choices) {
    this.#question = [words, choices];
    this.draw();
  }

  /** Take back the question, if there is one. */
  withdraw() {
    this.#question = null;
    this.draw();
  }

  /** @type {(what: string, error: unknown) => void} */
  fail(what, error) {
    const why = error instanceof Error ? error.message : error;
    this.ask(`${what} (${why}).`, { "Reload the page": () => location.reload() });
  }

  focus() {
    find(this.node, "button")?.focus();
  }

  draw() {
    this.#say(...(this.#question ?? this.#state()));
  }

  /** @returns {[string, Choices?]} */
  #state() {
    const { lesson } = this;
    const { runner, state } = lesson;
    if (state === "starting" || !runner) return [STARTING];
    const fresh = { [FRESH]: () => lesson.freshCopy() };
    /** @param {Cell} cell */
    const show = (cell) => ({ "Show me": () => lesson.place.choose({ cell: cell.model.id }) });
    const run = { "Run it": () => lesson.trustAndRun() };
    if (state === "waiting") {
      const words = "This lesson has code that is new here, so it has not run by itself.";
      return [`${words} ${ONLY_IF}`, { ...run, ...(isShipped(lesson.name) && fresh) }];
    }
    if (runner.slow) {
      const words = "A cell is taking a long time. If it has a loop, that may never end.";
      return [words, { "Stop it": () => lesson.restart(), ...show(runner.slow) }];
    }
    if (state === "running") return [STARTING];
    const [held] = runner.held;
    const leftOut = "Some changed code was left out. The rest has run.";
    const inFile = [...runner.held].find((cell) => runner.unknown.includes(sourceOf(cell)));
    if (inFile) return [`${leftOut} ${ONLY_IF}`, { ...run, ...show(inFile), ...fresh }];
    if (held) return [leftOut, { ...show(held), ...fresh }];
    const broken = runner.cells.some((cell) => cell.hasClass("zl-plumbing") && runner.failed(cell));
    return broken ? ["A part of this page has stopped with an error.", fresh] : [""];
  }

  /** @type {(words: string, choices?: Choices) => void} */
  #say(words, choices = {}) {
    if (words === this.#said) return;
    this.#said = words;
    const buttons = Object.entries(choices).map(([label, act]) =>
      button(label, () => {
        this.withdraw();
        act?.();
      }),
    );
    this.node.replaceChildren(...(words ? [make("span", {}, words), ...buttons] : []));
  }
}
