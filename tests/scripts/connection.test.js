// The page's account of a kernel that is slow, silent, dead or out of reach, on a fake clock.

import assert from "node:assert/strict";
import { afterEach, beforeEach, test } from "node:test";
import timers from "@sinonjs/fake-timers";
import { Connection } from "../../zeclib/panels/static/connection.js";

let clock;
beforeEach(() => {
  clock = timers.install({ toFake: ["setInterval", "clearInterval", "performance"] });
});
afterEach(() => clock.uninstall());

/** A stand-in for one widget's model, its kernel and its server. */
class Python {
  kernel = { isDisposed: false, status: "idle", connectionStatus: "connected" };
  received = [];
  serverWasAsked = 0;
  #traits = { _handled: 7, _own_id: "id" };
  #listeners = [];

  constructor() {
    const refreshRunning = async () => {
      this.serverWasAsked++;
      throw new Error("The server may be out of reach too.");
    };
    const context = { sessionContext: { sessionManager: { refreshRunning } } };
    this.widget = { comm_live: true, widget_manager: { kernel: this.kernel, context } };
    this.widget_manager = { get_model: async () => this.widget };
  }

  get = (name) => this.#traits[name];
  on = (event, hear) => this.#listeners.push([event, hear]);
  send = (message) => this.received.push(message);

  get questions() {
    return this.received.filter((message) => "lost" in message);
  }

  answer(count = 1) {
    this.#traits._handled += count;
    this.#tell("change:_handled");
  }

  sayItIsThere() {
    this.#tell("msg:custom", { here: this.questions.at(-1).lost });
  }

  #tell(news, ...what) {
    for (const [event, hear] of this.#listeners) if (event === news) hear(...what);
  }
}

/** `heard` is what the page was told, and `shown` each trouble that it put on show in turn. */
async function connect(python = new Python()) {
  const [heard, shown] = [[], []];
  const connection = new Connection(python, {
    lost: () => heard.push("lost"),
    settled: () => heard.push("settled"),
    watched: () => connection.trouble === (shown.at(-1) ?? null) || shown.push(connection.trouble),
  });
  await null; // the widget is found
  return { python, connection, heard, shown };
}

const seconds = (count) => clock.tick(count * 1000);

test("a kernel that is left alone is sent nothing, so that Binder can find it idle", async () => {
  const { python, shown } = await connect();
  seconds(3600);
  assert.deepEqual([python.received, shown, python.serverWasAsked], [[], [], 0]);
});

test("it settles only when every message is answered, however the answers are grouped", async () => {
  const { python, connection, heard } = await connect();
  for (const action of "abc") connection.send({ action });
  python.answer();
  assert.deepEqual([connection.unanswered, heard], [2, []]);
  python.answer(2);
  assert.deepEqual([connection.unanswered, heard], [0, ["settled"]]);
});

test("answers to the same widget in another place leave no credit here", async () => {
  const { python, connection } = await connect();
  python.answer(5);
  connection.send({});
  assert.equal(connection.unanswered, 1);
});

test("a long calculation is busy after three seconds, and is never taken for dead", async () => {
  const { python, connection, shown } = await connect();
  python.kernel.status = "busy";
  seconds(60);
  connection.send({});
  seconds(2);
  assert.deepEqual(shown, []);
  seconds(1);
  assert.deepEqual(shown, ["busy"]);
  seconds(600);
  python.answer();
  assert.deepEqual([shown, python.questions], [["busy", null], []]);
});

test("more clicks do not put off the word that it is busy", async () => {
  const { python, connection } = await connect();
  python.kernel.status = "busy";
  for (let click = 0; click < 3; click++) {
    connection.send({});
    seconds(1);
  }
  assert.equal(connection.trouble, "busy");
});

test("a long queue that keeps moving is no trouble", async () => {
  const { python, connection, shown } = await connect();
  python.kernel.status = "busy";
  for (let click = 0; click < 20; click++) connection.send({});
  while (connection.unanswered) {
    seconds(2);
    python.answer();
  }
  assert.deepEqual(shown, []);
});

test("an idle kernel that owes an answer is asked once, with its server, and then is silent", async () => {
  const { python, connection, shown } = await connect();
  connection.send({});
  seconds(6);
  assert.deepEqual([shown, python.questions.length, python.serverWasAsked], [[], 1, 1]);
  seconds(1);
  assert.deepEqual(shown, ["silent"]);
  seconds(600);
  assert.deepEqual([shown, python.questions.length, python.serverWasAsked], [["silent"], 1, 1]);
});

test("a kernel that the server has ended is not taken for a silent one", async () => {
  const { python, connection, shown } = await connect();
  python.widget.widget_manager.context.sessionContext.sessionManager.refreshRunning = async () => {
    python.kernel.isDisposed = true;
  };
  connection.send({});
  seconds(60);
  assert.deepEqual(shown, ["stopped"]);
});

test("if the kernel says that it is there, the message was lost, and the page stops waiting", async () => {
  const { python, connection, heard, shown } = await connect();
  connection.send({});
  connection.send({});
  seconds(10);
  python.sayItIsThere();
  assert.deepEqual(heard, ["lost", "settled"]); // in this order, or typing would count as saved
  assert.deepEqual([connection.unanswered, shown], [0, ["silent", null]]);
});

test("an answer that was only late is not taken for a lost one", async () => {
  const { python, connection, heard } = await connect();
  connection.send({});
  seconds(4);
  python.answer();
  connection.send({});
  python.sayItIsThere();
  assert.deepEqual([connection.unanswered, heard], [1, ["settled"]]);
});

test("each place that shows a widget heeds only the reply to its own question", async () => {
  const one = await connect();
  const other = await connect(one.python);
  one.connection.send({});
  other.connection.send({});
  seconds(4);
  one.python.sayItIsThere();
  assert.deepEqual([one.heard, other.heard], [[], ["lost", "settled"]]);
});

const ENDS = {
  "has died": ({ kernel }) => Object.assign(kernel, { status: "dead" }),
  "is restarting": ({ kernel }) => Object.assign(kernel, { status: "autorestarting" }),
  "is disposed of": ({ kernel }) => Object.assign(kernel, { isDisposed: true }),
  "is gone": ({ widget }) => Object.assign(widget.widget_manager, { kernel: null }),
  "is a new one": ({ widget }) => Object.assign(widget, { comm_live: false }),
};
for (const [what, end] of Object.entries(ENDS)) {
  test(`a kernel that ${what} is noticed in a second, with no click`, async () => {
    const { python, shown } = await connect();
    end(python);
    seconds(1);
    assert.deepEqual(shown, ["stopped"]);
  });
}

test("a lost connection is named only if it lasts, and the word goes when it is back", async () => {
  const { python, shown } = await connect();
  for (const [away, expected] of [
    [3, []],
    [3, []],
    [4, ["cut off", null]],
  ]) {
    python.kernel.connectionStatus = "connecting";
    seconds(away);
    python.kernel.connectionStatus = "connected";
    seconds(1);
    assert.deepEqual(shown, expected);
  }
});

test("outside JupyterLab, where the kernel cannot be seen, a slow one counts as busy", async () => {
  const { python, connection, shown } = await connect();
  python.widget.widget_manager = {};
  connection.send({});
  seconds(60);
  python.widget.comm_live = false;
  seconds(1);
  assert.deepEqual(shown, ["busy", "stopped"]);
});

test("a closed connection leaves no timer", async () => {
  const { connection } = await connect();
  assert.equal(clock.countTimers(), 1);
  connection.close();
  assert.equal(clock.countTimers(), 0);
});

test("in VS Code, which has no server to ask, a lost message is still found", async () => {
  const python = new Python();
  python.widget.widget_manager.context.sessionContext = {
    get sessionManager() {
      throw new Error("Method not implemented.");
    },
  };
  const { connection, heard } = await connect(python);
  connection.send({});
  seconds(4);
  python.sayItIsThere();
  assert.deepEqual([heard, connection.trouble], [["lost", "settled"], null]);
});
