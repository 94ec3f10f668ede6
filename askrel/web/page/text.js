// The text, editable, over a copy of itself that carries the highlights. For a store: the selected fact's evidence.
import { $, counted, html } from "../shared/elements.js";
import { isolated, length, marked, quotation } from "./parts.js";
import { emit, inStore, isKept, on, select, selectedFact, state, verdictOf } from "./state.js";

// The answers in the text as it was read; those that should show on top come last.
function spans() {
  const chosen = selectedFact(), rank = (fact) => (fact === chosen ? 3 : Number(isKept(fact)) + fact.score);
  const found = state.reading.facts.filter((fact) => fact === chosen || verdictOf(fact) !== false)
    .sort((a, b) => rank(a) - rank(b))
    .flatMap((fact) => fact.evidence.map((piece) => ({
      start: piece.object_start, end: piece.object_end, fact, label: fact.score.toFixed(2),
      className: `${isKept(fact) ? "object" : "faded"}${fact === chosen ? " chosen" : ""}`,
    })));
  const subjects = (chosen?.evidence ?? []).map((piece) => ({ start: piece.subject_start, end: piece.subject_end, className: "subject" }));
  return [...found, ...subjects];
}

// While an edit is being read, the marks before it stay and those after it move along.
function followingEdit(found) {
  const before = [...state.reading.text], now = [...state.text], shift = now.length - before.length;
  let head = 0, tail = before.length;
  while (head < before.length && before[head] === now[head]) head++;
  while (tail > head && tail + shift > head && before[tail - 1] === now[tail - 1 + shift]) tail--;
  return found.flatMap((span) =>
    span.end <= head ? [span] : span.start >= tail ? [{ ...span, start: span.start + shift, end: span.end + shift }] : []);
}

function passage(piece) {
  const source = html("p", "faint", isolated(piece.document), piece.page && ` · page ${piece.page}`, " · ", isolated(piece.question));
  return html("blockquote", "", quotation(piece), source);
}

function render() {
  const { language, took } = state.reading, fact = selectedFact();
  $("sheet").hidden = $("why").hidden = inStore();
  $("evidence").hidden = !inStore();
  $("reading-title").textContent = inStore() ? "Evidence" : "Text";
  $("language").textContent = language ? `This text is in ${language} and the model reads English, so its answers are unreliable. Serve another with --model.` : "";
  if (inStore()) {
    const shown = fact?.evidence.length < fact?.passages ? `${fact.evidence.length} of ` : "";
    $("status").textContent = fact ? shown + counted(fact.passages, "passage") : "";
    $("evidence").replaceChildren(...(fact?.evidence ?? []).map(passage));
    return;
  }
  if ($("text").value !== state.text) $("text").value = state.text;
  $("status").textContent = counted(state.text.match(/\S+/g)?.length ?? 0, "word") + (took ? ` · read in ${Math.round(took)} ms` : "");
  $("marks").replaceChildren(...marked(`${state.text}\n`, followingEdit(spans())));
}

function selectAtCaret() {
  const { selectionStart, selectionEnd } = $("text"), at = length(state.text.slice(0, selectionStart));
  const hit = followingEdit(spans()).findLast((span) => span.fact && span.start <= at && at <= span.end);
  if (hit && selectionStart === selectionEnd) select(hit.fact);
}

export function start() {
  $("text").oninput = () => {
    state.text = $("text").value;
    emit("draft");
  };
  $("text").onclick = selectAtCaret;
  on("draft candidates selection", render);
  on("selection", () => document.activeElement !== $("text") && $("marks").querySelector(".chosen")?.scrollIntoView({ block: "nearest" }));
}
