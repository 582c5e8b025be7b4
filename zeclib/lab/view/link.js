// The page's end of its link to the learner's progress. The kernel's is keeping/view_link.py.
/** @import { Comm, Kernel, SessionContext } from "./jupyter.js" */
/** @import { Spot } from "./place.js" */
import facts from "./facts.js";

const TARGET = "zeclib.view";
// Pyodide would fetch the whole course for a plain import of zeclib.
const LISTEN = `${facts.fetchZeclib}
__import__("zeclib.keeping.view_link", fromlist=["listen"]).listen()`;

/**
 * @typedef {object} Question What is asked after a break.
 * @property {string} title
 * @property {string} why
 * @property {[choice: string, words: string][]} choices
 */

/**
 * @typedef {object} Kept What the kernel has of whoever is working, for this notebook.
 * @property {string} learner their folder
 * @property {Record<string, { source: string | null, others: string[] }>} edits by cell
 * @property {number} received the number of the last edit that it had from this page
 * @property {Record<string, string>} finished the code with which each cell last ran to its end
 * @property {string[]} trusted the file's added code that this user had written or agreed to run
 * @property {Spot | null} place
 * @property {string | null} lastLesson
 * @property {Question | null} question
 */

export class Link {
  /** @type {Kept | null} */
  kept = null;
  /** @type {Set<string>} code that did not come with zeclib, but may run by itself in this file */
  trusted = new Set();
  /** @type {{ comm: Comm, kernel: Kernel, answered: Promise<void> } | null} */
  #open = null;

  /**
   * @param {SessionContext} sessionContext
   * @param {() => { notebook: string, code: string[] }} about its name, and its file's added code
   * @param {(kept: Kept, isFirst: boolean) => void} hear `isFirst` holds once for each opening
   */
  constructor(sessionContext, about, hear) {
    this.sessionContext = sessionContext;
    this.about = about;
    this.hear = hear;
  }

  get isOpen() {
    return Boolean(this.#open && !this.#open.comm.isDisposed && !this.#open.kernel.isDisposed);
  }

  /** Open it, unless it is open, and wait for the kernel's first word. */
  async open() {
    if (this.isOpen) return this.#open?.answered;
    const kernel = this.sessionContext.session?.kernel;
    if (!kernel) throw new Error("it has no kernel");
    const listening = kernel.requestExecute({ code: LISTEN, silent: true }).done;
    const comm = kernel.createComm(TARGET);
    /** @type {Promise<void>} */
    const answered = new Promise((resolve, reject) => {
      let isFirst = true;
      comm.onMsg = ({ content }) => {
        this.kept = /** @type {Kept} */ (content.data);
        for (const source of this.kept.trusted) this.trusted.add(source);
        this.hear(this.kept, isFirst);
        isFirst = false;
        resolve();
      };
      comm.onClose = () =>
        listening.then(({ content }) => reject(new Error(content.evalue ?? "no reply")), reject);
    });
    this.#open = { comm, kernel, answered };
    comm.open(this.about());
    return answered;
  }

  /**
   * The kernel takes messages and cells in the order in which they were sent.
   * @param {"edit" | "finished" | "trust" | "place" | "visit" | "choose" | "unasked"} what
   * @param {object} details
   */
  send(what, details) {
    if (this.isOpen) this.#open?.comm.send({ do: what, ...details });
  }

  /**
   * Let this code of the file's run by itself, from now on.
   * @param {string[]} code
   */
  trust(code) {
    for (const source of code) this.trusted.add(source);
    this.send("trust", { code });
  }

  close() {
    if (this.isOpen) this.#open?.comm.close();
    this.#open = null;
  }
}
