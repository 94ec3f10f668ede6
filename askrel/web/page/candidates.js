// The list of candidates, best first, to accept or reject.
import { $, counted, html } from "../shared/elements.js";
import { button, isolated, meter, quotation } from "./parts.js";
import { decide } from "./reading.js";
import { inStore, keyOf, on, schemaInHand, select, selectedFact, state, threshold, verdictOf } from "./state.js";

export function move(step) {
  const { facts } = state.reading, next = facts[facts.indexOf(selectedFact()) + step];
  if (next) select(next);
}

// Decides about the selected candidate, and goes on to the next.
export function judge(accepted) {
  if (!selectedFact()) return;
  decide(selectedFact(), accepted);
  if (accepted !== null) move(1);
}

function row(fact) {
  const verdict = verdictOf(fact), chosen = keyOf(fact) === state.selected;
  const choice = (className, sign, accepted) => {
    const node = button(className, sign, () => decide(fact, verdict === accepted ? null : accepted), accepted ? "Accept" : "Reject");
    return Object.assign(node, { ariaPressed: String(verdict === accepted), tabIndex: -1 });
  };
  const status = { true: "accepted", false: "rejected" }[verdict] ?? (fact.score >= threshold() ? "above" : "below");
  const node = html("li", `candidate ${status}`,
    html("div", "row",
      html("p", "claim", isolated(fact.subject), html("span", "faint", " → "), isolated(fact.object, "answer")),
      meter(fact.score), choice("accept", "✓", true), choice("reject", "✕", false)),
    chosen && quotation(fact.evidence[0]));
  node.ariaCurrent = String(chosen);
  node.onclick = () => select(fact);
  return node;
}

function emptyNote() {
  if (state.reading.problem) return html("li", "empty warning", state.reading.problem);
  if (!state.reading.done) return html("li", "empty", "Reading…");
  if (inStore()) return html("li", "empty", "The store has no candidates for this relation.");
  if (!schemaInHand()) return html("li", "empty", "Write a question with X for its subject, and its answers appear here.");
  return html("li", "empty", state.text.trim() ? "No answers. Select a name in the text and choose Why?" : "Paste a text to read.");
}

function render() {
  const { facts, total } = state.reading, rows = facts.map(row), cut = facts.findIndex((fact) => fact.score < threshold());
  if (cut >= 0) rows.splice(cut, 0, html("li", "divider", "below the threshold"));
  $("count").textContent = (facts.length < total ? `${facts.length} of ` : "") + counted(total, "candidate");
  $("count").title = facts.length < total ? "Those you have judged, and a sample spread evenly over the scores" : "";
  $("candidates").replaceChildren(...(facts.length ? rows : [emptyNote()]));
}

export function start() {
  on("candidates selection", render);
  on("selection", () => $("candidates").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" }));
}
