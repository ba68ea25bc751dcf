// Draws only the rows that are in view, so the number of calls does not matter. Text from the trace reaches the page
// through textContent and the canvas alone.
"use strict";

const AXIS_HEIGHT = 24, ROW_HEIGHT = 18, LABELLED_ROW_HEIGHT = 11, MARGIN = 14, DRAG_PIXELS = 5;
const HOLDUPS_SHOWN = 20, TALLEST_PIXELS = 1e7;

const element = (id) => document.getElementById(id);
const trace = JSON.parse(element("trace").textContent);
const scroller = element("scroller"), canvas = element("timeline"), pen = canvas.getContext("2d");
const view = { rows: trace.calls, from: 0, to: Math.max(trace.taken, 1), selected: null, drag: null };

function add(parent, tag, text = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

function time(microseconds) {
  if (microseconds < 1e6) return `${(microseconds / 1e3).toFixed(microseconds < 1e4 ? 2 : 0)} ms`;
  return `${(microseconds / 1e6).toFixed(microseconds < 1e8 ? 2 : 0)} s`;
}

// A number keeps its own digits, where the browser can tell them.
function parse(json) {
  const keep = (_, value, context) => (typeof value === "number" && context && JSON.rawJSON ? JSON.rawJSON(context.source) : value);
  return JSON.parse(json, keep);
}

// Pairs of a title and a value.
function argumentsOf(call) {
  const all = parse(call.arguments);
  if (!Array.isArray(all?.args)) return [["Arguments", all]];
  return [...all.args.map((value, index) => [`Argument ${index + 1}`, value]), ...Object.entries(all.kwargs ?? {})];
}

function labelOf(call) {
  const written = ([title, value]) => (title.startsWith("Argument") ? "" : `${title}=`) + JSON.stringify(value).slice(0, 100);
  const values = () => argumentsOf(call).map(written);
  call.label ??= `${call.name.split(".").pop()}(${values().join(", ")})`;
  return call.label;
}

function kindOf(call) {
  if (call.wasted) return "wasted";
  if (call.error) return "failed";
  if (call.shared || call.replayed) return "shared";
  return call.critical ? "critical" : "made";
}

// The details.

function showValue(panel, title, value) {
  add(panel, "h3", title);
  add(panel, "pre", typeof value === "string" ? value : JSON.stringify(value, null, 2));
}

function showCall(panel, call) {
  add(panel, "h2", call.name);
  const marks = ["shared", "replayed", "wasted"].filter((mark) => call[mark]);
  const facts = {
    Call: [call.place && `number ${call.place}`, call.critical && "on the critical path", ...marks].filter(Boolean).join(", "),
    Source: call.at,
    Annotation: call.annotation + (call.resource ? ` on ${call.resource}` : ""),
    Thread: call.thread,
    Queued: time(call.queued),
    Started: time(call.started),
    Took: time(call.resolved - call.started) + (call.attempts > 1 ? `, in ${call.attempts} attempts` : ""),
    "Held by": call.cause && `${call.cause} at ${call.causeAt}`,
  };
  const list = add(panel, "dl");
  for (const [name, fact] of Object.entries(facts).filter(([, each]) => each)) {
    add(list, "dt", name);
    add(list, "dd", fact);
  }
  for (const [title, value] of argumentsOf(call)) showValue(panel, title, value);
  if (call.error) showValue(panel, "Error", parse(call.error));
  if (call.result) showValue(panel, "Result", parse(call.result));
}

function showTokens(panel) {
  const [titles, ...models] = trace.tokens;
  if (titles) add(panel, "h2", "Tokens");
  for (const [model, ...cells] of models) {
    add(panel, "h3", model);
    const list = add(panel, "dl");
    for (const [index, cell] of cells.entries()) {
      add(list, "dt", titles[index + 1]);
      add(list, "dd", cell);
    }
  }
}

function showRemedy(panel, place, extent) {
  add(panel, "h3", `${place.at}: ${place.cause}`);
  add(panel, "p", extent);
  add(panel, "p", place.remedy).className = "hint";
  if (place.paste) add(panel, "pre", place.paste);
}

function showHoldups(panel) {
  add(panel, "h2", trace.holdups.length ? "Where calls waited" : "No call waited for another");
  add(panel, "p", "Click a call for its details, and again to come back. Drag across the timeline to zoom.").className = "hint";
  for (const call of trace.slow.slice(0, HOLDUPS_SHOWN)) showRemedy(panel, call, `About ${time(call.cost)} in all.`);
  for (const waste of trace.wastes.slice(0, HOLDUPS_SHOWN)) showRemedy(panel, waste, `${waste.calls} wasted.`);
  for (const holdup of trace.holdups.slice(0, HOLDUPS_SHOWN)) {
    showRemedy(panel, holdup, `${holdup.calls}, ${time(holdup.cost)} of the critical path.`);
  }
  showTokens(panel);
}

function select(call) {
  view.selected = call ?? null;
  element("details").replaceChildren();
  (call ? showCall : showHoldups)(element("details"), call);
  draw();
}

// The timeline.

const labelWidth = () => Math.min(330, scroller.clientWidth * 0.36);
const plotWidth = () => scroller.clientWidth - labelWidth() - MARGIN;
const xOf = (microseconds) => labelWidth() + ((microseconds - view.from) / (view.to - view.from)) * plotWidth();
const timeAt = (x) => view.from + (Math.min(Math.max(x - labelWidth(), 0), plotWidth()) / plotWidth()) * (view.to - view.from);
const rowAt = (y) => Math.floor((y - AXIS_HEIGHT + scroller.scrollTop) / rowHeight());

function rowHeight() {
  const room = element("fit").checked ? scroller.clientHeight - AXIS_HEIGHT : TALLEST_PIXELS;
  return Math.min(ROW_HEIGHT, room / Math.max(view.rows.length, 1));
}

function drawAxis(colours, width, height) {
  const rough = (view.to - view.from) / Math.max(plotWidth() / 100, 1), power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max([1, 2, 5, 10].find((factor) => factor * power >= rough) * power, 1);
  pen.fillStyle = colours.paper;
  pen.fillRect(0, 0, width, AXIS_HEIGHT);
  pen.globalCompositeOperation = "destination-over";
  pen.fillStyle = colours.rule;
  const ticks = [];
  for (let tick = Math.ceil(view.from / step) * step; tick <= view.to; tick += step) ticks.push(tick);
  for (const tick of ticks) pen.fillRect(Math.round(xOf(tick)), AXIS_HEIGHT - 4, 1, height);
  pen.globalCompositeOperation = "source-over";
  pen.fillStyle = colours.faint;
  pen.textAlign = "center";
  for (const tick of ticks) pen.fillText(`${tick / 1e6} s`, xOf(tick), AXIS_HEIGHT / 2);
  pen.textAlign = "left";
}

function drawBar(colours, call, top, height, x) {
  const thickness = Math.max(height * 0.6, 1), middle = top + height / 2;
  const [queued, started, resolved] = [call.queued, call.started, call.resolved].map(x);
  if (started - queued >= 1) {
    pen.strokeStyle = height < 3 ? colours.rule : colours.faint;
    pen.setLineDash(height < 3 ? [] : [4, 3]);
    pen.beginPath();
    pen.moveTo(queued, middle);
    pen.lineTo(started, middle);
    pen.stroke();
  }
  if (call.resolved < view.from || call.started > view.to) return;
  pen.fillStyle = colours[kindOf(call)];
  pen.fillRect(started, middle - thickness / 2, Math.max(resolved - started, 2), thickness);
  pen.fillStyle = colours.critical;
  if (call.critical && call.error) pen.fillRect(started, middle, Math.max(resolved - started, 2), thickness / 2);
}

function drawLabel(colours, call, middle, characters) {
  const text = `${String(call.place || "").padStart(String(trace.calls.length).length)} ${labelOf(call)}`;
  pen.fillStyle = call.critical || call === view.selected ? colours.ink : colours.faint;
  pen.fillText(text.length > characters ? `${text.slice(0, characters - 1)}\u2026` : text, MARGIN, middle);
}

function drawRows(colours, width, height) {
  const each = rowHeight(), first = Math.max(rowAt(AXIS_HEIGHT), 0), offset = AXIS_HEIGHT - scroller.scrollTop;
  const left = labelWidth(), scale = plotWidth() / (view.to - view.from);
  const x = (microseconds) => Math.min(Math.max(left + (microseconds - view.from) * scale, left), width - MARGIN);
  const characters = Math.floor((left - 2 * MARGIN) / pen.measureText("0").width);
  const visible = view.rows.slice(first, rowAt(height) + 1);
  const top = (index) => offset + (first + index) * each;
  pen.fillStyle = colours.selected;
  if (visible.includes(view.selected)) pen.fillRect(0, top(visible.indexOf(view.selected)), width, Math.max(each, 2));
  for (const critical of [false, true]) {
    visible.forEach((call, index) => Boolean(call.critical) === critical && drawBar(colours, call, top(index), each, x));
  }
  if (each >= LABELLED_ROW_HEIGHT) visible.forEach((call, index) => drawLabel(colours, call, top(index) + each / 2, characters));
}

function draw() {
  const width = scroller.clientWidth, height = scroller.clientHeight, style = getComputedStyle(document.body);
  const names = ["paper", "ink", "faint", "rule", "selected", "made", "critical", "shared", "failed", "wasted"];
  const colours = Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`)]));
  element("extent").style.height = `${Math.max(AXIS_HEIGHT + view.rows.length * rowHeight() - height, 0)}px`;
  element("whole").hidden = view.from === 0 && view.to >= trace.taken;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  if (plotWidth() <= 0) return;
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { font: `11px ${style.getPropertyValue("--mono")}`, textBaseline: "middle" });
  drawRows(colours, width, height);
  drawAxis(colours, width, height);
  if (view.drag) {
    Object.assign(pen, { fillStyle: colours.made, globalAlpha: 0.2 });
    pen.fillRect(view.drag.from, 0, view.drag.to - view.drag.from, height);
  }
}

// What the user does.

function zoom(from, to) {
  Object.assign(view, { from, to: Math.max(to, from + 1) });
  draw();
}

function filter() {
  const wanted = element("search").value.toLowerCase(), onlyCritical = element("only-critical").checked;
  const holds = (call) => [call.name, call.at, call.arguments, call.result, call.error].some((text) => text?.toLowerCase().includes(wanted));
  view.rows = trace.calls.filter((call) => (call.critical || !onlyCritical) && holds(call));
  scroller.scrollTop = 0;
  draw();
}

function release(event) {
  const drag = view.drag;
  view.drag = null;
  if (!drag) return;
  const [from, to] = [drag.from, event.offsetX].map(timeAt).sort((a, b) => a - b);
  if (Math.abs(event.offsetX - drag.from) > DRAG_PIXELS && to > from) return zoom(from, to);
  const call = event.offsetY >= AXIS_HEIGHT ? view.rows[rowAt(event.offsetY)] : null;
  select(call === view.selected ? null : call);
}

function press(event) {
  if (event.key === "Escape") return select(null);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const index = Math.min(Math.max(view.rows.indexOf(view.selected) + step, 0), view.rows.length - 1);
  const top = index * rowHeight(), lowest = top + rowHeight() + AXIS_HEIGHT - scroller.clientHeight;
  scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, lowest), top);
  select(view.rows[index]);
}

function start() {
  const name = trace.program.split("/").pop() || "A run";
  document.title = `${name}: atonce report`;
  element("program").textContent = name;
  element("counts").textContent = `${trace.counts}; schedule: ${trace.schedule}`;
  const figures = {
    "In order": time(trace.inOrder),
    Taken: time(trace.taken),
    "Critical path": time(trace.critical),
    "Speed-up": `${(trace.taken ? trace.inOrder / trace.taken : 1).toFixed(1)}\u00d7`,
  };
  for (const [title, figure] of Object.entries(figures)) {
    const pair = add(element("figures"), "div");
    add(pair, "dt", title);
    add(pair, "dd", figure);
  }

  canvas.onpointerdown = (event) => {
    view.drag = { from: event.offsetX, to: event.offsetX };
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    if (!view.drag) return;
    view.drag.to = event.offsetX;
    draw();
  };
  canvas.onpointerup = release;
  canvas.onpointercancel = () => (view.drag = null);
  scroller.onkeydown = press;
  scroller.onscroll = draw;
  element("whole").onclick = () => zoom(0, trace.taken);
  element("search").oninput = element("only-critical").onchange = element("fit").onchange = filter;
  matchMedia("(prefers-color-scheme: dark)").onchange = draw;
  new ResizeObserver(draw).observe(scroller);
  select(null);
}

start();
