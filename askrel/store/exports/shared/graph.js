// Names and the facts that join them, for the HTML report and the workbench.
import { counted, html, spoken, svg } from "./elements.js";

const MAX_NODES = 48, MAX_EDGES = 120;
const COLOURS = { person: "#3b7ddd", organization: "#e08a1e", place: "#2f9e6e", date: "#9b6bd3", number: "#d1568c" };
const colour = (type) => (Object.hasOwn(COLOURS, type) ? COLOURS[type] : "#8a949e");

// The busiest names, each with a few of its neighbours, so that a large graph shows its hubs.
function chooseNodes(facts) {
  const all = new Map();
  for (const fact of facts) {
    for (const [end, other] of [["subject", "object"], ["object", "subject"]]) {
      if (!all.has(fact[end])) all.set(fact[end], { name: fact[end], neighbours: [] });
      const node = all.get(fact[end]);
      node.type ??= fact[`${end}_type`];
      node.neighbours.push(fact[other]);
    }
  }
  const chosen = new Map();
  for (const hub of [...all.values()].sort((a, b) => b.neighbours.length - a.neighbours.length)) {
    if (chosen.size >= MAX_NODES - (all.size > MAX_NODES)) break;
    for (const name of [hub.name, ...hub.neighbours.slice(0, 6)]) {
      if (chosen.size < MAX_NODES) chosen.set(name, all.get(name));
    }
  }
  return [chosen, all.size];
}

// Springs along edges and repulsion between names, from a fixed start so that the picture is repeatable.
function place(nodes, edges, width, height) {
  const length = Math.min(170, 0.62 * Math.sqrt((width * height) / nodes.length));
  const clamp = (value, limit) => Math.max(-limit, Math.min(limit, value));
  nodes.forEach((node, i) => {
    node.x = 35 * Math.sqrt(i) * Math.cos(2.4 * i);
    node.y = 35 * Math.sqrt(i) * Math.sin(2.4 * i);
  });
  const pull = (a, b, strength) => {
    const dx = b.x - a.x, dy = b.y - a.y, distance = Math.hypot(0.7 * dx, dy) || 1;
    const force = strength(distance) / distance;
    a.dx += dx * force; a.dy += dy * force; b.dx -= dx * force; b.dy -= dy * force;
  };
  for (let heat = 40; heat > 0.2; heat *= 0.98) {
    for (const node of nodes) { node.dx = -0.27 * (height / width) * node.x; node.dy = -0.35 * node.y; }
    nodes.forEach((a, i) => nodes.slice(i + 1).forEach((b) => pull(a, b, (d) => -(length ** 3) / d ** 2)));
    for (const { from, to } of edges) pull(from, to, (d) => 1.2 * d);
    for (const node of nodes) {
      node.x = clamp(node.x + clamp(node.dx, heat), width / 2 - 70);
      node.y = clamp(node.y + clamp(node.dy, heat), height / 2 - 30);
    }
  }
}

function drawEdge({ from, to, joined }, labelled) {
  const share = 11 / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
  const kind = joined.some((f) => f.conflict) ? "conflict" : joined.every((f) => f.rule) ? "derived" : "";
  const label = [...new Set(joined.map((fact) => spoken(fact.relation)))].join(", ");
  const at = (part) => ({ x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part });
  const tip = at(1 - share), middle = at(0.58);
  return svg("g", {}, svg("title", {}, label),
    svg("line", { class: kind, x1: from.x, y1: from.y, x2: tip.x, y2: tip.y }),
    labelled && svg("text", { class: "relation", x: middle.x, y: middle.y + (to.y < from.y ? -3 : 9) }, label));
}

function drawNode({ name, type, x, y, neighbours }, onSelect) {
  const radius = Math.min(10, 4 + Math.sqrt(neighbours.length)), letters = [...name];
  const node = svg("g", { class: "node", tabindex: 0, role: "button" }, svg("title", {}, name),
    svg("circle", { cx: x, cy: y, r: radius, fill: colour(type) }),
    svg("text", { x, y: y + radius + 12 }, letters.length > 22 ? `${letters.slice(0, 21).join("")}…` : name));
  node.onclick = () => onSelect(name);
  node.onkeydown = (event) => { if (event.key === "Enter") onSelect(name); };
  return node;
}

// Fills the container. The facts come likeliest first; onSelect is told the name that the user picks.
export function drawGraph(container, facts, onSelect, width = 640, height = 600) {
  const [chosen, total] = chooseNodes(facts), nodes = [...chosen.values()], pairs = new Map();
  for (const fact of facts) {
    const from = chosen.get(fact.subject), to = chosen.get(fact.object);
    if (!from || !to) continue;
    const key = `${from.name}\n${to.name}`;
    if (!pairs.has(key)) pairs.set(key, { from, to, joined: [] });
    pairs.get(key).joined.push(fact);
  }
  const edges = [...pairs.values()].slice(0, MAX_EDGES);
  place(nodes, edges, width, height);
  const links = edges.length < pairs.size ? `, with their ${edges.length} likeliest links` : "";
  const viewBox = `${-width / 2} ${-height / 2} ${width} ${height}`;
  container.replaceChildren(
    html("p", "graph-note",
      `${nodes.length < total ? `${nodes.length} of ` : ""}${counted(total, "name")}${links}. Select one to see its facts.`),
    svg("svg", { class: "graph", viewBox, role: "group", "aria-label": "Names and the facts that join them" },
      svg("marker", { id: "arrow", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 7, markerHeight: 7, orient: "auto" },
        svg("path", { d: "M0 0 8 4 0 8z" })),
      ...edges.map((edge) => drawEdge(edge, edges.length <= (width * height) / 16000)),
      ...nodes.map((node) => drawNode(node, onSelect))),
    html("p", "legend", ...[...new Set(nodes.map((node) => node.type))].filter(Boolean).map((type) =>
      html("span", "", svg("svg", { width: 14, height: 9 }, svg("circle", { cx: 5, cy: 4.5, r: 4.5, fill: colour(type) })), type))));
}
