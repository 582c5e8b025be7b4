// A download in a page that behaves as VS Code's does: only a click that reaches the body saves.

import assert from "node:assert/strict";
import { resolveObjectURL } from "node:buffer";
import { test } from "node:test";
import timers from "@sinonjs/fake-timers";
import { download } from "../../zeclib/panels/static/downloads.js";

test("the link is in the page when it is clicked, and its file can still be read after", async () => {
  const [inPage, saved] = [new Set(), []];
  const link = {
    click: () => inPage.has(link) && saved.push([link.download, link.href]),
    remove: () => inPage.delete(link),
  };
  const appendChild = (child) => inPage.add(child) && child;
  globalThis.document = { createElement: () => link, body: { appendChild } };
  const clock = timers.install({ toFake: ["setTimeout"] });
  download("progress.json", ["my work"], "application/json");
  clock.tick(5000);
  clock.uninstall();
  const [[name, address]] = saved;
  assert.deepEqual([name, await resolveObjectURL(address).text()], ["progress.json", "my work"]);
  assert.equal(inPage.size, 0);
});
