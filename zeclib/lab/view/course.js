// Which notebooks are a course's, and what zeclib shipped in them, which extension.py writes down.
/** @import { Cell, Contents, StoredCell } from "./jupyter.js" */
import facts from "./facts.js";

export const { first, onSite, version } = facts;
export const config = JSON.parse(document.getElementById("jupyter-config-data")?.textContent ?? "");
export const jupyterHome = new URL(config.baseUrl, location.href);

const SHIPPED = Object.keys(facts.titles);
const LESSON = /(?<=^|\/)notebooks\/\d\d-[^/]*[^/)]\.ipynb$/; // a spare copy ends in a bracket

/** @param {string} name */
export const isShipped = (name) => SHIPPED.includes(name);

/**
 * The folder of the course to which this path may belong, and the notebook's name within it.
 * An upgrade's copy has the name of its original. Only `Course` can tell whether there is a course.
 * @param {string} path
 */
export function placeOf(path) {
  const original = path.replace(/ \(corrected( \d+)?\)(?=\.ipynb$)/, "");
  const shipped = SHIPPED.find((name) => `/${original}`.endsWith(`/${name}`));
  const name = shipped ?? path.match(LESSON)?.[0];
  if (!name) return null;
  const folder = original.slice(0, -name.length);
  return onSite && folder ? null : { folder, name }; // the site's Python knows only one course
}

/** A folder that has notebooks/, and question files in exercises/, anywhere on the server. */
export class Course {
  /** @type {Map<string, string>} the title of each of its notebooks, by name, in their order */
  titles = new Map();

  /**
   * @param {Contents} contents
   * @param {string} folder It is empty, or ends with a slash.
   */
  constructor(contents, folder) {
    this.contents = contents;
    this.folder = folder;
  }

  get lessons() {
    return [...this.titles.keys()].filter((name) => LESSON.test(name));
  }

  /** @param {string} name */
  pathOf = (name) => this.folder + name;

  /** @param {string} path */
  has(path) {
    const place = placeOf(path);
    return place?.folder === this.folder && this.titles.has(place.name);
  }

  /** Find its notebooks: those of ours that are there, and any lessons of a teacher's own. */
  async look() {
    const listed = await Promise.all(["notebooks", "exercises"].map((name) => this.#list(name)));
    const found = listed.flat();
    /** @param {string} name */
    const hasQuestions = (name) =>
      found.includes(name.replace(/^notebooks(.*)ipynb$/, "exercises$1toml"));
    const added = found.filter((name) => LESSON.test(name) && !isShipped(name));
    const own = await Promise.all(added.filter(hasQuestions).map((name) => this.#titled(name)));
    const ours = Object.entries(facts.titles).filter(
      ([name]) => !name.includes("/") || found.includes(name.split("/", 2).join("/")),
    );
    if (!own.flat().length && !SHIPPED.some(hasQuestions)) return; // no course, or no connection
    const all = [...ours, ...own.flat()];
    this.titles = new Map(all.sort(([one], [other]) => (one < other ? -1 : 1)));
  }

  /** @param {string} folder */
  async #list(folder) {
    const found = await this.#read(folder);
    return Array.isArray(found) ? found.map(({ name }) => `${folder}/${name}`) : [];
  }

  /**
   * A teacher's lesson with its title, or nothing if the notebook does not use zeclib.
   * @param {string} name
   * @returns {Promise<[string, string][]>}
   */
  async #titled(name) {
    // Unless it is asked for JSON, the site gives the bytes of a notebook that Python wrote.
    const found = await this.#read(name, { type: "notebook", format: "json" });
    const cells = (!Array.isArray(found) && found?.cells) || [];
    const sources = cells.map(({ source }) => [source].flat().join(""));
    if (!sources.some((source) => /^\s*(from|import) zeclib\b/m.test(source))) return [];
    const heading = cells[0].cell_type === "markdown" && sources[0].match(/^# +(.+)/)?.[1];
    const title = heading || name.slice("notebooks/".length, -".ipynb".length);
    return [[name, title.replace(/\\(\W|_)/g, "$1")]];
  }

  /** @param {string} name */
  async #read(name, as = {}) {
    const reading = this.contents.get(this.pathOf(name), { content: true, ...as });
    return (await reading.catch(() => null))?.content;
  }
}

/** @param {string} path */
export const inAddress = (path) => path.split("/").map(encodeURIComponent).join("/");

/**
 * @param {string} name
 * @returns {Promise<StoredCell[]>}
 */
export async function shippedCells(name) {
  if (!isShipped(name)) return [];
  const reply = await fetch(new URL(`${inAddress(name)}.json`, import.meta.url));
  if (!reply.ok) throw new Error(`${reply.status} ${reply.statusText}`);
  return reply.json();
}

/**
 * A name for an earlier copy of this file, which no file has yet.
 * @param {Contents} contents
 * @param {string} path
 */
export async function nameAside(contents, path) {
  for (let count = 1; ; count++) {
    const aside = path.replace(/(\.\w+)?$/, ` (earlier copy${count > 1 ? ` ${count}` : ""})$1`);
    if (!(await contents.get(aside, { content: false }).catch(() => null))) return aside;
  }
}

/** @type {(cell: Cell, tag: string) => boolean} */
export const tagged = (cell, tag) => [cell.model.getMetadata("tags")].flat().includes(tag);
/** @param {Cell} cell */
export const sourceOf = (cell) => cell.model.sharedModel.getSource();
/** @param {Cell} cell */
export const isCode = (cell) => cell.model.type === "code";

/**
 * What this browser knows about a notebook. If storage is full or forbidden, it knows nothing.
 * On a hub, everyone who signs in at this browser shares its storage, so each has their own keys.
 * @param {string} path
 * @param {"localStorage" | "sessionStorage"} storage
 */
export function memory(path, storage = "localStorage") {
  /** @param {string} what */
  const key = (what) => `zeclib view ${what} ${jupyterHome.pathname}${path}`;
  return {
    /** @param {string} what */
    get(what) {
      try {
        return JSON.parse(window[storage].getItem(key(what)) ?? "null");
      } catch {
        return null;
      }
    },
    /** @type {(what: string, value: unknown) => void} */
    set(what, value) {
      try {
        if (value) window[storage].setItem(key(what), JSON.stringify(value));
        else window[storage].removeItem(key(what));
      } catch {}
    },
  };
}
