// Counts the messages that Python has yet to answer, and works out why when it does not.
// Nothing here touches the page, so it is tested without one.

/** @import { Model, Reply, Widget } from "./jupyter.d.ts" */

/** @typedef {"busy" | "stopped" | "silent" | "cut off"} Trouble */

/**
 * @typedef {object} Listener
 * @property {() => void} lost Python is well, so a message or its answer went astray.
 * @property {() => void} settled No message is unanswered any more.
 * @property {() => void} watched `trouble` has been brought up to date, as it is every second.
 */

const PATIENCE = 3000; // milliseconds without an answer, before the page says why
const WATCH_EVERY = 1000;

export class Connection {
  unanswered = 0;
  /** @type {Trouble | null} */
  trouble = null;
  /** @type {Widget | null} The model behind anywidget's, once it has been found. */
  widget = null;

  #id = Math.random(); // a widget may be shown twice, and both hear every reply
  #waitingSince = 0;
  #connectedAt = performance.now();
  /** @type {number | null} When Python was asked whether it is there. */
  #askedAt = null;
  #handled;
  #model;
  #listener;
  #timer;

  /**
   * @param {Model} model
   * @param {Listener} listener
   */
  constructor(model, listener) {
    this.#model = model;
    this.#listener = listener;
    this.#handled = model.get("_handled");
    this.#timer = setInterval(() => this.#watch(), WATCH_EVERY);
    model.on("change:_handled", () => {
      const before = this.#handled;
      this.#handled = model.get("_handled");
      this.#answered(this.#handled - before);
    });
    model.on("msg:custom", (reply) => this.#hear(reply));
    model.widget_manager.get_model(model.get("_own_id")).then((widget) => {
      this.widget = widget;
    });
  }

  /**
   * @param {object} message
   * @param {ArrayBuffer[]} buffers
   */
  send(message, buffers = []) {
    if (!this.unanswered) this.#waitingSince = performance.now();
    this.unanswered++;
    this.#model.send(message, undefined, buffers);
  }

  close() {
    clearInterval(this.#timer);
  }

  /** @param {number} count */
  #answered(count) {
    this.unanswered = Math.max(0, this.unanswered - count);
    this.#waitingSince = performance.now();
    this.#askedAt = null;
    if (this.unanswered) return;
    this.#listener.settled();
    this.#watch();
  }

  /** @param {Reply} reply */
  #hear(reply) {
    if (reply.here !== this.#id || this.#askedAt === null) return;
    this.#listener.lost();
    this.#answered(this.unanswered);
  }

  #watch() {
    this.trouble = this.widget && this.#diagnosis(this.widget);
    this.#listener.watched();
  }

  /**
   * @param {Widget} widget
   * @returns {Trouble | null}
   */
  #diagnosis(widget) {
    const [state, now] = [kernelState(widget), performance.now()];
    if (state === "stopped") return state;
    if (state === "cut off") return now - this.#connectedAt > PATIENCE ? state : this.trouble;
    this.#connectedAt = now;
    if (!this.unanswered || now - this.#waitingSince < PATIENCE) return null;
    if (state === "busy") return state;
    if (this.#askedAt === null) {
      this.#askedAt = now;
      this.#model.send({ lost: this.#id });
      askServer(widget).catch(() => {}); // it may be out of reach, and VS Code has none to ask
    }
    return now - this.#askedAt > PATIENCE ? "silent" : null;
  }
}

/**
 * A kernel that the server has ended is silent too, but cannot be restarted.
 * @param {Widget} widget
 */
async function askServer(widget) {
  await widget.widget_manager.context?.sessionContext.sessionManager.refreshRunning();
}

/**
 * "stopped", "cut off", or else the kernel's own word, such as "busy" or "idle".
 * @param {Widget} widget
 */
function kernelState(widget) {
  const { kernel } = widget.widget_manager;
  if (kernel === undefined) return widget.comm_live ? "busy" : "stopped"; // not JupyterLab
  if (!kernel || kernel.isDisposed || /dead|restarting/.test(kernel.status)) return "stopped";
  if (kernel.connectionStatus !== "connected") return "cut off";
  return widget.comm_live ? kernel.status : "stopped";
}
