"use strict";

const element = (id) => document.getElementById(id);
const data = JSON.parse(element("data").textContent);
const LETTER = 9.7, NODE_HEIGHT = 28, ROW = 54, GAP = 14, MARGIN = 26;
const SMALLEST_SCALE = 0.55, LARGEST_SCALE = 1.25;
let place = 0;

// All text goes in as text nodes, never as markup.
function make(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function draw(parent, tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return parent.appendChild(node);
}

// Puts each node one row below the lowest that points at it, and makes that one its parent in a tree.
// An edge that closes a cycle is left out of this.
function rank(nodes) {
  const finished = [];
  const roots = [];
  for (const root of nodes) {
    if (root.seen) continue;
    roots.push(root);
    root.seen = true;
    for (const path = [root]; path.length > 0; ) {
      const node = path.at(-1);
      const child = node.edges[node.visited++];
      if (!child) {
        node.finish = finished.push(path.pop());
      } else if (!child.seen) {
        child.seen = true;
        path.push(child);
      }
    }
  }
  for (const node of finished.toReversed()) {
    for (const child of node.edges) {
      if (child.finish < node.finish && child.row <= node.row) Object.assign(child, { row: node.row + 1, parent: node });
    }
  }
  return roots.filter((root) => !root.parent);
}

// Packs trees side by side as closely as their outlines allow, and centres them on 0.
// An outline has the leftmost and the rightmost point of each row.
function pack(trees) {
  const outline = [];
  for (const tree of trees) {
    const overlaps = tree.outline.slice(0, outline.length).map(([left], row) => outline[row][1] + GAP - left);
    tree.offset = Math.max(0, ...overlaps);
    tree.outline.forEach(([left, right], row) => {
      outline[row] = [outline[row]?.[0] ?? left + tree.offset, right + tree.offset];
    });
  }
  const middle = trees.length > 0 ? trees.at(-1).offset / 2 : 0;
  for (const tree of trees) tree.offset -= middle;
  return outline.map(([left, right]) => [left - middle, right - middle]);
}

// An edge that passes rows gets a thin node in each, which keeps its way free. One that leads back up gets one below
// its start, from which it goes round the right of the graph.
function wayOf(from, to) {
  const way = [];
  const lastRow = to.row > from.row ? to.row - 1 : from.row + 1;
  for (let row = from.row + 1; row <= lastRow; row++) way.push({ width: 0, row, parent: way.at(-1) ?? from, children: [] });
  way.slice(1).forEach((point) => point.parent.children.push(point));
  return way;
}

function layOut(graph) {
  const nodes = graph.map(([shape, label, , name]) => {
    const width = Math.max([...label].length * LETTER + (shape === "leaf" ? 6 : 16), shape === "leaf" ? 0 : NODE_HEIGHT);
    return { shape, label, name, width, row: 0, visited: 0 };
  });
  nodes.forEach((node, index) => (node.edges = graph[index][2].map((to) => nodes[to])));
  const roots = rank(nodes);
  for (const node of nodes) {
    node.ways = node.edges.map((to) => wayOf(node, to));
    node.children = [...new Set(node.edges.map((to, index) => node.ways[index][0] ?? to))].filter((child) => child.parent === node);
  }
  const all = [...nodes, ...nodes.flatMap((node) => node.ways.flat())].sort((first, second) => first.row - second.row);
  for (const node of all.toReversed()) {
    const nameWidth = node.name ? node.name.length * LETTER + 6 : 0;
    node.outline = [[-node.width / 2, node.width / 2 + nameWidth], ...pack(node.children)];
  }
  const outline = pack(roots);
  const left = Math.min(0, ...outline.map((row) => row[0])) - MARGIN;
  for (const node of all) {
    node.x = (node.parent ? node.parent.x : -left) + node.offset;
    node.y = node.row * ROW + NODE_HEIGHT / 2 + MARGIN;
  }
  let right = Math.max(0, ...outline.map((row) => row[1])) - left;
  for (const node of nodes) node.lanes = node.edges.map((to) => (to.row <= node.row ? (right += GAP) : 0));
  return { nodes, width: right + MARGIN, height: Math.max(outline.length - 1, 0) * ROW + NODE_HEIGHT + 2 * MARGIN };
}

// An edge leaves from its own place on the lower side, so the order of the arguments shows.
function drawEdge(svg, from, to, index) {
  const spread = from.edges.length > 1 ? index / (from.edges.length - 1) - 0.5 : 0;
  const half = NODE_HEIGHT / 2;
  const points = [[from.x + spread * (from.width - 12), from.y + half]];
  for (const { x, y } of from.ways[index]) points.push([x, y - half], [x, y + half]);
  const [lane, top] = [from.lanes[index], to.y - half];
  if (lane) {
    const [x, y] = points.pop();
    points.push([x, y + 8], [lane, y + 8], [lane, top - 16], [to.x + 8, top - 16]);
  }
  const isTwin = from.edges.filter((other) => other === to).length > 1;
  points.push([to.x + (lane ? 8 : isTwin ? spread * (to.width - 12) : 0), top]);
  const isShared = to.name || to.parent !== from;
  draw(svg, "path", { class: isShared ? "shared" : "", d: `M${points.join("L")}`, "marker-end": isShared ? "url(#arrow)" : "none" });
}

function drawNode(svg, node, isRedex) {
  const group = draw(svg, "g", { class: `${node.shape}${node.name ? " shared" : ""}${isRedex ? " redex" : ""}` });
  const corner = { x: node.x - node.width / 2, y: node.y - NODE_HEIGHT / 2 };
  draw(group, "rect", { ...corner, width: node.width, height: NODE_HEIGHT, rx: node.shape === "value" ? NODE_HEIGHT / 2 : 3 });
  draw(group, "text", { x: node.x, y: node.y }, node.label);
  if (node.name) draw(group, "text", { class: "name", x: node.x + node.width / 2 + 4, y: node.y - 6 }, node.name);
}

// A graph shrinks to fit, but only as far as it stays legible. Then it scrolls, and the redex is kept in sight.
function showGraph(box, moment) {
  const svg = box.querySelector("svg");
  const { nodes, width, height } = layOut(moment.graph);
  svg.replaceChildren();
  for (const node of nodes) node.edges.forEach((to, index) => drawEdge(svg, node, to, index));
  nodes.forEach((node, index) => drawNode(svg, node, index === moment.redex));
  const zoom = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
  const fitting = Math.min(box.offsetWidth / width, box.offsetHeight / height) * 0.98;
  const scale = Math.max(SMALLEST_SCALE, Math.min(fitting, LARGEST_SCALE * zoom));
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  svg.setAttribute("width", width * scale);
  svg.setAttribute("height", height * scale);
  const focus = nodes[moment.redex] ?? nodes[0];
  if (focus) box.scrollTo(focus.x * scale - box.clientWidth / 2, focus.y * scale - box.clientHeight / 2);
}

function showTerm(box, term) {
  const parts = term.split(/[\x01\x02]/).map((text, index) => (index % 2 ? make("mark", "", text) : text));
  box.replaceChildren(...parts);
  box.scrollTop = parts[1] ? parts[1].offsetTop - box.offsetTop - box.clientHeight / 2 : 0;
}

const levelOf = (level) => make("span", level > 0 ? "level high" : "level", `level ${level}`);

function moveOf(run, moment, isLast) {
  const rule = moment.library ? `the library's ${moment.rule}` : make("code", "", moment.rule);
  const move = moment.rule === null ? [] : [levelOf(moment.level), rule];
  if (!isLast) return move.length > 0 ? move : ["This is a value. The program goes on with the next term that it needs."];
  if (run.failure) return [...move, make("div", "failure", run.failure)];
  if (run.stalled) return ["Stopped: the library goes on at length without a step to show."];
  if (run.cut) return [`Stopped after ${run.steps} steps; --steps records more.`];
  return [...move, make("div", "", `Done in ${run.steps} ${run.steps === 1 ? "step" : "steps"}.`)];
}

function showRemarks(pane, run, index, isLast) {
  const soFar = run.remarks.filter((remark) => remark.before <= index || isLast);
  const rules = soFar.filter((remark) => remark.level > 0).map((remark) => {
    const look = remark.text === run.moments[index]?.rule ? "used" : remark.before === index ? "new" : "";
    return make("li", look, levelOf(remark.level), make("code", "", remark.text));
  });
  const list = pane.querySelector(".derived ul");
  const isShown = (each) => !each.pane.hidden && each.run().remarks.some((remark) => remark.level > 0);
  pane.querySelector(".derived").hidden = !panes.some(isShown);
  list.replaceChildren(...(rules.length > 0 ? rules : [make("li", "summary", "none")]));
  list.scrollTop = list.querySelector(".used")?.offsetTop ?? list.scrollHeight;

  const output = pane.querySelector(".output pre");
  pane.querySelector(".output").hidden = !run.remarks.some((remark) => remark.level === 0);
  output.textContent = soFar.map((remark) => (remark.level === 0 ? remark.text : "")).join("");
  output.scrollTop = output.scrollHeight;
}

function showPane(pane, run) {
  const index = Math.min(place, run.moments.length - 1);
  const moment = run.moments[index] ?? { term: "", rule: null, graph: [] };
  const isLast = index === run.moments.length - 1;
  const later = run.moments.slice(index).find((each) => each.rule !== null);
  pane.querySelector(".summary").textContent = pane.querySelector(".summary").title = run.summary;
  pane.querySelector(".count").textContent = `step ${later ? later.number - 1 : run.steps} of ${run.steps}${run.cut ? "+" : ""}`;
  showTerm(pane.querySelector(".term"), moment.term);
  pane.querySelector(".move").replaceChildren(...moveOf(run, moment, isLast));
  showRemarks(pane, run, index, isLast);
  showGraph(pane.querySelector(".graph"), moment);
}

function go(wanted) {
  panes[1].pane.hidden = !element("both").checked;
  const shown = panes.filter(({ pane }) => !pane.hidden);
  const last = Math.max(0, ...shown.map(({ run }) => run().moments.length - 1));
  place = Math.max(0, Math.min(wanted, last));
  Object.assign(element("place"), { max: last, value: place });
  for (const id of ["first", "back"]) element(id).setAttribute("aria-disabled", place === 0);
  for (const id of ["next", "last"]) element(id).setAttribute("aria-disabled", place === last);
  for (const { pane, run } of shown) showPane(pane, run());
}

function addPane(strategy) {
  const pane = element("panes").appendChild(element("pane").content.firstElementChild.cloneNode(true));
  const choice = pane.querySelector("select");
  choice.append(...data.runs.map((run) => new Option(run.name, run.name, false, run.name === strategy)));
  choice.addEventListener("change", () => go(place));
  return { pane, run: () => data.runs[choice.selectedIndex] };
}

const panes = [addPane(data.left), addPane(data.right ?? (data.left === "memo" ? "lazy" : "memo"))];
const moves = { first: () => 0, back: () => place - 1, next: () => place + 1, last: () => Infinity };
// The page keys are those that a presenter's remote control sends.
const keys = { Home: "first", ArrowLeft: "back", PageUp: "back", ArrowRight: "next", PageDown: "next", End: "last" };

for (const [id, move] of Object.entries(moves)) element(id).addEventListener("click", () => go(move()));
addEventListener("keydown", (event) => {
  if (!Object.hasOwn(keys, event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  go(moves[keys[event.key]]());
});
addEventListener("resize", () => go(place));
element("place").addEventListener("input", (event) => go(event.target.valueAsNumber));
element("both").addEventListener("change", () => go(place));
element("theme").addEventListener("click", () => {
  const style = document.documentElement.style;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
});

document.title = element("title").textContent = data.title;
element("both").checked = data.right !== null;
go(0);
