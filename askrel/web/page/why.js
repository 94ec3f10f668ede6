// Why a subject has, or lacks, an answer: each question's best spans against null, and the filter that stopped it.
import { $, counted, html, spoken } from "../shared/elements.js";
import { isolated, meter, paragraph } from "./parts.js";
import { call, toast } from "./server.js";
import { inStore, schemaInHand, selectedFact, state } from "./state.js";

function template({ question, null: none, answers }) {
  const ranked = [...answers.map(({ span, dropped }) => [span.score, isolated(span.text), dropped]), [none, html("i", "faint", "no answer")]];
  return html("div", "template", paragraph("asked", [question]), ...ranked.sort(([a], [b]) => b - a).map(([score, label, dropped]) =>
    html("p", "row", meter(score), label, dropped && html("span", "faint", `Dropped. ${dropped}`))));
}

const passage = ({ text, stopped_by, templates }) =>
  html("section", "", paragraph("quotation", [text]), stopped_by && html("p", "warning", `Not asked in extraction: ${stopped_by}`),
    html("div", "templates", ...templates.map(template)));

// The first passage, and any in which a question comes near an answer. The others are folded away.
function report(passages) {
  const tells = (each, index) => !index || each.templates.some(({ answers }) => answers.some(({ span, dropped }) => !dropped && span.score >= 0.05));
  const quiet = passages.filter((each, index) => !tells(each, index));
  const folded = html("details", "", html("summary", "", `${counted(quiet.length, "more passage")}, with no new answer`), ...quiet.map(passage));
  return [...passages.filter(tells).map(passage), ...(quiet.length ? [folded] : [])];
}

// About the name that is selected in the text, or else the selected candidate's subject.
export async function explain() {
  const { value, selectionStart, selectionEnd } = $("text"), schema = schemaInHand();
  const subject = value.slice(selectionStart, selectionEnd).trim() || selectedFact()?.subject;
  if (inStore()) return;
  if (!subject || !schema) return toast(schema ? "Select a name in the text first." : "Write a question first.");
  $("text").selectionStart = selectionEnd;
  const found = await call("explain", { text: state.text, schema, subject, relation: state.relation });
  $("explained").replaceChildren(isolated(subject), html("span", "faint", ` · ${spoken(state.relation)}`));
  $("passages").replaceChildren(...(found.mentioned ? report(found.passages) : [html("p", "empty", "The text does not mention this name.")]));
  $("explanation").showModal();
}

export function start() {
  $("why").onclick = explain;
}
