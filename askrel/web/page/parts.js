// Small pieces of page that several views use.
// The server's offsets count code points, and a JavaScript string's count UTF-16 units: index [...text], never text.
import { build, html } from "../shared/elements.js";
import { X } from "./state.js";

export const length = (text) => [...text].length;
export const slice = (text, start, end) => [...text].slice(start, end).join("");
export const percent = (share) => (share === undefined ? "–" : `${Math.round(100 * share)}%`);

// A name keeps its own direction, and cannot turn the words around it.
export const isolated = (text, className = "") => html("bdi", className, text);

export function button(className, label, onclick, title) {
  const node = build(html("button", className), { type: "button", ...(title && { title, "aria-label": title }) }, [label]);
  node.onclick = onclick;
  return node;
}

export function meter(score) {
  const bar = html("span", "meter");
  bar.style.setProperty("--share", score);
  return html("span", "score", bar, score.toFixed(2));
}

// The text as nodes, with a mark for each {start, end, className, label, text}. Where they overlap, the last wins.
export function marked(text, spans) {
  const letters = [...text], owners = letters.map(() => null), nodes = [], labelled = new Set();
  for (const span of spans) owners.fill(span, Math.max(0, span.start), Math.max(0, span.end));
  for (let start = 0, end = 1; end <= letters.length; end++) {
    if (end < letters.length && owners[end] === owners[start]) continue;
    const span = owners[start], piece = span?.text ?? letters.slice(start, end).join("");
    const attributes = span?.label && !labelled.has(span) ? { "data-label": span.label } : {};
    nodes.push(span ? build(html("mark", span.className), attributes, [piece]) : piece);
    labelled.add(span);
    start = end;
  }
  return nodes;
}

export const paragraph = (className, nodes) => build(html("p", className), { dir: "auto" }, nodes);

// Where the subject and the object stand in a piece of evidence's own sentence.
export const placeOf = (evidence, role) =>
  ({ start: evidence[`${role}_start`] - evidence.sentence_start, end: evidence[`${role}_end`] - evidence.sentence_start });

export const quotation = (evidence) =>
  paragraph("quotation", marked(evidence.sentence, ["subject", "object"].map((role) => ({ ...placeOf(evidence, role), className: role }))));

// Turns a lone X into {x} as it is typed, unless the question has its subject already.
export function expandSubject(input) {
  const found = !input.value.includes(X) && /(?<=^|\s)[xX](?=[\s?'’,])/.exec(input.value);
  if (!found) return;
  const caret = input.selectionStart;
  input.setRangeText(X, found.index, found.index + 1);
  input.selectionStart = input.selectionEnd = caret + (caret > found.index ? X.length - 1 : 0);
}
