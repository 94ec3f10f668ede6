"use strict";
// The facts are data: they reach the page through text nodes only.
const $ = (id) => document.getElementById(id);
const facts = JSON.parse($("facts").textContent).sort((a, b) => b.score - a.score);
const PAGE = 50, MAX_NODES = 36, MAX_EDGES = 120, WIDTH = 640, HEIGHT = 600;
const COLOURS = { person: "#3b7ddd", organization: "#e08a1e", place: "#2f9e6e", date: "#9b6bd3", number: "#d1568c" };
const colour = (type) => (Object.hasOwn(COLOURS, type) ? COLOURS[type] : "#8a949e");
const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const spoken = (relation) => relation.replaceAll("_", " ");
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
let matching = [], listed = 0, focused = null;

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter(Boolean));
  return node;
}
const html = (tag, className, ...children) => build(document.createElement(tag), { class: className }, children);
const svg = (tag, attributes, ...children) =>
  build(document.createElementNS($("graph").namespaceURI, tag), attributes, children);

function focusOn(name) {
  focused = name;
  if (name !== null) $("search").value = "";
  update();
  scrollTo(0, 0);
}

function nameButton(name) {
  const button = html("button", "name", name);
  button.onclick = () => focusOn(name);
  return button;
}

function quotation({ parts, document: source, page, question }) {
  const sentence = html("p", "", ...parts.map(([text, role]) => (role ? html("mark", role, text) : text)));
  const place = [source, page && `page ${page}`, question].filter(Boolean).join(" · ");
  return html("blockquote", "", sentence, html("p", "source", place));
}

function card(fact) {
  const [best, ...others] = fact.evidence;
  const premises = (fact.premises ?? []).map(([s, r, o]) => `${s} → ${spoken(r)} → ${o}`).join("; ");
  const columns = Object.entries(fact.meta ?? {}).map(
    ([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`);
  const rest = others.length && html("details", "", html("summary", "", counted(others.length, "more passage")));
  if (rest) rest.addEventListener("toggle", () => others.forEach((e) => rest.append(quotation(e))), { once: true });
  return html("li", "",
    html("p", "claim",
      nameButton(fact.subject), html("span", "relation", spoken(fact.relation)), nameButton(fact.object),
      fact.value !== fact.object && fact.value && html("span", "tag", fact.value),
      fact.rule && html("span", "tag", "derived"),
      fact.conflict && html("span", "tag conflict", "conflict"),
      html("span", "score", fact.score.toFixed(2))),
    fact.rule && html("p", "source rule", `Rule: ${fact.rule}. From: ${premises}`),
    best && quotation(best),
    columns.length && html("p", "source rule", columns.join(" · ").slice(0, 300)),
    rest);
}

function listMore() {
  $("list").append(...matching.slice(listed, (listed += PAGE)).map(card));
  $("more").hidden = listed >= matching.length;
}

function searchable(fact) {
  const passages = fact.evidence.map((e) => `${e.document} ${e.parts.map(([text]) => text).join("")}`);
  const names = [fact.subject, fact.relation, spoken(fact.relation), fact.object, fact.value, fact.document];
  return (fact.folded ??= fold([...names, ...passages, ...Object.values(fact.meta ?? {}).map((v) => JSON.stringify(v))].join(" ")));
}

function update() {
  const words = fold($("search").value).split(/\s+/).filter(Boolean);
  const relation = $("relation").value, floor = Number($("floor").value);
  const isKind = { stated: (f) => !f.rule, derived: (f) => f.rule, conflict: (f) => f.conflict }[$("kind").value];
  matching = facts.filter((fact) =>
    fact.score >= floor && (!relation || fact.relation === relation) && (!isKind || isKind(fact)) &&
    (focused === null || fact.subject === focused || fact.object === focused) &&
    words.every((word) => searchable(fact).includes(word)));
  $("floor-shown").textContent = floor.toFixed(2);
  $("count").textContent = matching.length ? `${counted(matching.length, "fact")}, likeliest first` : "No facts";
  $("focus").hidden = focused === null;
  $("focus").textContent = `${focused} ✕`;
  $("list").replaceChildren();
  listed = 0;
  listMore();
  draw();
}

// The busiest names, each with a few of its neighbours, so that a large graph shows its hubs.
function chooseNodes() {
  const all = new Map();
  for (const fact of matching) {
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
function place(nodes, edges) {
  const length = Math.min(170, 0.62 * Math.sqrt((WIDTH * HEIGHT) / nodes.length));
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
    for (const node of nodes) { node.dx = -0.25 * node.x; node.dy = -0.35 * node.y; }
    nodes.forEach((a, i) => nodes.slice(i + 1).forEach((b) => pull(a, b, (d) => -(length ** 3) / d ** 2)));
    for (const { from, to } of edges) pull(from, to, (d) => 1.2 * d);
    for (const node of nodes) {
      node.x = clamp(node.x + clamp(node.dx, heat), WIDTH / 2 - 70);
      node.y = clamp(node.y + clamp(node.dy, heat), HEIGHT / 2 - 30);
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

function drawNode({ name, type, x, y, neighbours }) {
  const radius = Math.min(10, 4 + Math.sqrt(neighbours.length)), letters = [...name];
  const node = svg("g", { class: "node", tabindex: 0, role: "button" }, svg("title", {}, name),
    svg("circle", { cx: x, cy: y, r: radius, fill: colour(type) }),
    svg("text", { x, y: y + radius + 12 }, letters.length > 22 ? `${letters.slice(0, 21).join("")}…` : name));
  node.onclick = () => focusOn(name);
  node.onkeydown = (event) => { if (event.key === "Enter") focusOn(name); };
  return node;
}

function draw() {
  const [chosen, total] = chooseNodes(), nodes = [...chosen.values()], pairs = new Map();
  for (const fact of matching) {
    const from = chosen.get(fact.subject), to = chosen.get(fact.object);
    if (!from || !to) continue;
    const key = `${from.name}\n${to.name}`;
    if (!pairs.has(key)) pairs.set(key, { from, to, joined: [] });
    pairs.get(key).joined.push(fact);
  }
  const edges = [...pairs.values()].slice(0, MAX_EDGES);
  place(nodes, edges);
  $("drawing").setAttribute("transform", `translate(${WIDTH / 2} ${HEIGHT / 2})`);
  $("drawing").replaceChildren(...edges.map((edge) => drawEdge(edge, edges.length <= 24)), ...nodes.map(drawNode));
  const links = edges.length < pairs.size ? `, with their ${edges.length} likeliest links` : "";
  $("graph-note").textContent =
    `${nodes.length < total ? `${nodes.length} of ` : ""}${counted(total, "name")}${links}. Select one to see its facts.`;
  $("legend").replaceChildren(...[...new Set(nodes.map((node) => node.type))].filter(Boolean).map((type) =>
    html("span", "", build(html("b", ""), { style: `color:${colour(type)}` }, ["● "]), type)));
}

const relations = new Map(), documents = new Set();
for (const fact of facts) {
  relations.set(fact.relation, (relations.get(fact.relation) ?? 0) + 1);
  for (const evidence of fact.evidence) documents.add(evidence.document);
}
for (const relation of [...relations.keys()].sort()) {
  $("relation").add(new Option(`${spoken(relation)} (${relations.get(relation).toLocaleString("en")})`, relation));
}
$("totals").textContent =
  [counted(facts.length, "fact"), counted(relations.size, "relation"), counted(documents.size, "document")].join(" · ");
let pending;
$("filters").oninput = () => { clearTimeout(pending); pending = setTimeout(update, 80); };
$("more").onclick = listMore;
$("focus").onclick = () => focusOn(null);
update();
