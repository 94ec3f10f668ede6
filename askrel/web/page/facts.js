// The facts of every relation, after thresholds, decisions and rules: as a table, and as a graph.
import { $, counted, html, spoken } from "../shared/elements.js";
import { drawGraph } from "../shared/graph.js";
import { button, isolated, meter, quotation } from "./parts.js";
import { written } from "./reading.js";
import { call, coalesced } from "./server.js";
import { finished, inStore, on, state } from "./state.js";

let facts = [], order = { column: "score", sign: -1 };
const isShown = () => ["table", "graph"].includes(state.view);

async function fetchFacts(query) {
  if (inStore()) return written().then(() => call("store/facts", { query }));
  const relations = [...state.relations].map(([name, each]) => [name, { ...each, questions: finished(each.questions) }])
    .filter(([, each]) => each.questions.length || each.chains);
  const frames = state.server.schema?.frames;
  if (!relations.length && !frames) return { facts: [], total: 0 };
  const verdicts = [...state.verdicts.values()].map(({ names, accepted }) => [names, accepted]);
  return call("facts", { text: state.text, schema: { types: state.types, relations: Object.fromEntries(relations), frames }, verdicts, query });
}

const refresh = coalesced(async () => {
  if (!isShown()) return;
  $("facts").ariaBusy = "true";
  $("facts-count").textContent = "Reading…";
  const found = await fetchFacts($("search").value).catch((error) => ({ facts: [], problem: error.message }));
  facts = found.facts;
  $("facts-count").textContent =
    found.problem ?? `${facts.length < found.total ? `The ${facts.length.toLocaleString("en")} likeliest of ` : ""}${counted(found.total, "fact")}`;
  $("facts").ariaBusy = "false";
  render();
});

function focusOn(name) {
  $("search").value = name;
  refresh();
}

function row(fact) {
  const name = (text) => button("name", isolated(text), () => focusOn(text));
  const tag = (text, className = "") => html("span", `tag ${className}`, text);
  const premises = (fact.premises ?? []).flatMap(([s, r, o], index) => [index && "; ", isolated(s), ` ${spoken(r)} `, isolated(o)]);
  const cells = [
    [name(fact.subject)],
    [isolated(spoken(fact.relation), "relation")],
    [name(fact.object), fact.value && fact.value !== fact.object && tag(fact.value), fact.conflict && tag("conflict", "warning")],
    [meter(fact.score)],
    fact.rule ? [tag("derived"), ...premises] : [quotation(fact.evidence[0]), inStore() && isolated(fact.document, "faint")],
  ];
  return html("tr", "", ...cells.map((children) => html("td", "", ...children)));
}

function render() {
  if (state.view === "graph") {
    drawGraph($("graph"), facts, focusOn, Math.max(480, $("graph").clientWidth / 1.15), Math.max(360, (innerHeight - 215) / 1.15));
    return;
  }
  const { column, sign } = order, compare = column === "score" ? (a, b) => a - b : new Intl.Collator().compare;
  $("rows").replaceChildren(...facts.toSorted((a, b) => sign * compare(a[column], b[column])).map(row));
  for (const heading of $("headings").querySelectorAll("button")) {
    heading.parentNode.ariaSort = heading.value === column ? (sign > 0 ? "ascending" : "descending") : null;
  }
}

export function start() {
  $("search").oninput = refresh;
  $("headings").onclick = ({ target: { value: column } }) => {
    if (!column) return;
    order = { column, sign: column === order.column ? -order.sign : column === "score" ? -1 : 1 };
    render();
  };
  on("view relation", refresh);
}
