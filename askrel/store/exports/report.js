import { $, counted, html, spoken } from "./shared/elements.js";
import { drawGraph } from "./shared/graph.js";

const facts = JSON.parse($("facts").textContent).sort((a, b) => b.score - a.score);
const PAGE = 50;
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
let matching = [], listed = 0, focused = null;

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
  drawGraph($("graph"), matching, focusOn);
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
