// The page's half of panel.py: patch the DOM to match Python's HTML, and report actions.

const FIELDS = ["input", "select", "textarea"];
const FOCUSABLE = "a, button, input, select, summary, textarea, [tabindex]";
const inert = document.implementation.createHTMLDocument(); // in which nothing loads or runs
const kindOf = (node) => `${node.nodeName} ${node.getAttribute?.("data-key")}`;

const shown = new WeakMap(); // the digest of what each part's element holds

// Controls inside a data-live element that have been used. Python only echoes these, and lags.
const used = new WeakSet();

// A control's live value changes only when Python renders a new one, so typing is never lost.
// It then waits here until every action is answered, or a late answer would undo a later key.
const outdated = new WeakSet();

const ticks = (control) => control.type === "checkbox" || control.type === "radio";

function renderedValue(control) {
  if (control.nodeName === "SELECT") return control.dataset.chosen;
  return ticks(control) ? control.defaultChecked : control.defaultValue;
}

function updateValues(root) {
  for (const control of root.querySelectorAll(FIELDS.join())) {
    const sliding = control.type === "range" && control === document.activeElement;
    if (!outdated.delete(control) || used.has(control) || sliding) continue;
    control[ticks(control) ? "checked" : "value"] = renderedValue(control);
  }
}

// Every click runs this, so it avoids the slow `dataset`, `attributes` and `childNodes`.
function patchNode(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.nodeValue = fresh.nodeValue);
  const isField = FIELDS.includes(old.localName);
  if (isField && renderedValue(old) !== renderedValue(fresh)) outdated.add(old);
  for (const name of old.getAttributeNames()) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const name of fresh.getAttributeNames()) {
    const value = fresh.getAttribute(name);
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  if (!fresh.hasAttribute("data-part")) patchChildren(old, fresh);
}

function childrenOf(parent) {
  const children = [];
  for (let node = parent.firstChild; node; node = node.nextSibling) children.push(node);
  return children;
}

function patchChildren(old, fresh) {
  shown.delete(old);
  const children = childrenOf(old);
  const unclaimed = children.map(kindOf);
  const wanted = childrenOf(fresh).map((node) => {
    const at = unclaimed.indexOf(kindOf(node));
    if (at < 0) return node;
    unclaimed[at] = null;
    patchNode(children[at], node);
    return children[at];
  });
  children.forEach((node, at) => unclaimed[at] && node.remove());
  let next = old.firstChild;
  for (const node of wanted) {
    if (node === next) next = next.nextSibling;
    else old.insertBefore(node, next);
  }
}

function parsed(html) {
  const page = inert.createElement("div"); // Chromium fills a div faster than a template
  page.innerHTML = html;
  // JupyterLab looks for this on the focused element itself. Without it the arrows move no
  // slider, and an X typed on a button cuts the cell.
  for (const control of page.querySelectorAll(FOCUSABLE)) {
    control.setAttribute("data-lm-suppress-shortcuts", "true");
  }
  return page;
}

// Patch an element to hold this HTML, then each part in it (parts.py). False if one never came.
function fill(element, html, model) {
  patchChildren(element, parsed(html));
  let whole = true;
  for (const part of element.querySelectorAll("[data-part]")) {
    const digest = part.getAttribute("data-digest");
    if (shown.get(part) === digest || !element.contains(part)) continue;
    const entry = model.get(part.dataset.part);
    if (entry?.startsWith(`${digest} `) && fill(part, entry.slice(digest.length + 1), model)) {
      shown.set(part, digest);
    } else whole = false;
  }
  return whole;
}

function fieldsOf(root) {
  const fields = {};
  for (const input of root.querySelectorAll("input[name], select[name], textarea[name]")) {
    if (!ticks(input) || input.checked) fields[input.name] = input.value;
    else fields[input.name] ??= "";
  }
  return fields;
}

function render({ model, el }) {
  const root = document.createElement("form"); // so that each panel has its own radio groups
  root.className = "zl";
  root.tabIndex = -1;
  root.dataset.lmSuppressShortcuts = "true";
  root.onsubmit = (event) => event.preventDefault();
  el.append(root);

  let unanswered = 0;
  let handled = model.get("_handled");
  let slid = null;
  let pause = null;

  function draw() {
    const focused = root.contains(document.activeElement) ? document.activeElement : null;
    if (!fill(root, model.get("_html"), model)) model.send({ lost: true });
    if (!unanswered) updateValues(root);
    if (focused && focused !== document.activeElement) {
      const heir = root.contains(focused) ? focused : root.querySelector("[data-home]") ?? root;
      heir.focus({ preventScroll: true });
    }
  }

  function send(action, value, more = {}, buffers = []) {
    clearTimeout(pause); // every action carries every field
    root.dataset.waiting = ++unanswered;
    model.send({ action, value, fields: fieldsOf(root), ...more }, undefined, buffers);
  }

  // A moving slider keeps one message under way, so the kernel never falls behind it.
  function slide(input) {
    slid = unanswered ? input : null;
    if (!slid) send(input.dataset.action, input.value);
  }

  function answered() {
    unanswered = Math.max(0, unanswered - (model.get("_handled") - handled));
    handled = model.get("_handled");
    if (!unanswered) delete root.dataset.waiting;
    if (slid) slide(slid);
  }

  function report(input, delay) {
    const action = input.closest("[data-live]")?.dataset.live;
    if (!action) return;
    used.add(input);
    clearTimeout(pause);
    if (delay) pause = setTimeout(() => send(action, ""), delay);
    else send(action, "");
  }

  async function upload(input) {
    const files = [...input.files];
    const { action } = input.dataset;
    if (files.reduce((sum, file) => sum + file.size, 0) > model.get("_most_upload_bytes")) {
      send(action, "", { too_big: true });
    } else if (files.length) {
      const buffers = await Promise.all(files.map((file) => file.arrayBuffer()));
      send(action, "", { files: files.map((file) => file.name) }, buffers);
    }
    input.value = ""; // so that the same file can be chosen again
  }

  function download(message, buffers) {
    if (!message.download || !unanswered) return; // another view of this panel asked for it
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob(buffers, { type: message.type }));
    link.download = message.download;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }

  root.addEventListener("click", ({ target }) => {
    const button = target.closest("button[data-action]");
    if (button) send(button.dataset.action, button.dataset.value ?? "");
  });
  root.addEventListener("input", ({ target }) => {
    outdated.delete(target);
    if (target.type === "range" && target.dataset.action) slide(target);
    report(target, 500);
  });
  root.addEventListener("change", ({ target }) => {
    report(target, 0);
    if (!target.dataset.action || target.type === "range") return;
    if (target.type === "file") upload(target);
    else send(target.dataset.action, target.value);
  });
  root.addEventListener("keydown", (event) => {
    const { enter, value } = event.target.dataset;
    if (event.key !== "Enter" || !enter || event.isComposing) return;
    event.preventDefault();
    send(enter, value ?? "");
  });

  model.on("change:_handled", answered);
  model.on("change", draw); // follows the above
  model.on("msg:custom", download);
  draw();
}

// anywidget allows 2 s for this script to load, which a busy page can miss. It then draws the panel
// but drops all that Python sends. If an empty message is refused, listen as a plain widget does.
async function keepListening(model) {
  const widget = await model.widget_manager.get_model(model.get("_own_id"));
  try {
    await widget._handle_comm_msg({ content: { data: {} } });
  } catch {
    const plain = Object.getPrototypeOf(Object.getPrototypeOf(widget));
    widget.comm.on_msg(plain._handle_comm_msg.bind(widget));
    widget.comm.send({ method: "request_state" });
  }
}

// Run All leaves the page at the last cell, with the summary on show. Only Run All makes three
// panels in a moment while that cell is the active one, so then go back to the lesson's start.
function initialize({ model }) {
  keepListening(model).catch(console.warn);
  const now = performance.now();
  const burst = globalThis.zeclibBurst;
  const panels = burst && now - burst.latest < 3000 ? burst.panels + 1 : 1;
  globalThis.zeclibBurst = { latest: now, panels };
  const active = document.querySelector(".jp-NotebookPanel:not(.lm-mod-hidden) .jp-Cell.jp-mod-active");
  if (panels === 3 && active && !active.nextElementSibling) {
    active.closest(".jp-WindowedPanel-outer")?.scrollTo(0, 0);
  }
}

export default { initialize, render };
