// The querification task of Levy et al. (2017): one question for four sentences, verified as it is typed.
import { $, html, spoken } from "../shared/elements.js";
import { addQuestion } from "./editor.js";
import { examples } from "./examples.js";
import { expandSubject, isolated, length, marked, meter, paragraph } from "./parts.js";
import { call, coalesced, toast } from "./server.js";
import { adopt, finished, inStore, missingNote, on, state, table, threshold } from "./state.js";

const HAND = 4;
const OUTCOMES = { hit: "✓", partial: "≈", false: "✕", miss: "✕" };
let hand = [], dealtFor = null, offset = 0, result = null;

// Every place where the words stand whole; failing that, the first where they stand at all.
function places(words, text) {
  const pattern = words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const whole = [...text.matchAll(new RegExp(`(?<![\\p{L}\\p{N}])${pattern}(?![\\p{L}\\p{N}])`, "gu"))].map((match) => match.index);
  return (whole.length ? whole : [text.indexOf(words)]).map((index) => length(text.slice(0, index)))
    .map((start) => ({ start, end: start + length(words) }));
}

function card({ text, subject, answers, origin }, index) {
  const spans = [
    ...places(subject, text).map((place) => ({ ...place, className: "mask", text: "X" })),
    ...answers.flatMap((answer) => places(answer, text)).map((place) => ({ ...place, className: "underlined" })),
  ];
  const outcome = result?.outcomes[index], given = result?.answers[index] ?? [];
  return html("li", `card ${outcome ?? ""}`, paragraph("sentence", marked(text, spans)),
    html("p", "row outcome", outcome && html("b", "", OUTCOMES[outcome]), outcome && !given.length && "no answer",
      ...given.map((span) => html("span", "row", isolated(span.text), meter(span.score))), html("span", "faint end", origin)));
}

function render() {
  const note = table() ? `No sentence for ${spoken(state.relation)} yet. Add your own below, or accept candidates under Review.` : missingNote();
  $("sentences").replaceChildren(...(hand.length ? hand.map(card) : [html("li", "empty", state.reading.done ? note : "Reading…")]));
  $("deal").disabled = examples().length <= HAND;
  $("keep").disabled = !result;
}

const verify = coalesced(async () => {
  const question = $("question").value, dealt = hand;
  let report = null, message = question.trim() && hand.length ? "Write X where the subject belongs." : "";
  if (hand.length && finished([question]).length) {
    const sentences = hand.map(({ text, subject, answers }) => ({ text, subject, answers }));
    try {
      report = await call("check", { question, sentences, relation: state.relation, threshold: threshold() });
      message = report.hits === dealt.length ? "Every sentence is answered. Press Enter to add the question."
        : `${report.hits} of ${dealt.length} answered${report.partial ? `, and ${report.partial} in part` : ""}.${report.keep ? "" : ` It ${report.reason}.`}`;
    } catch (error) {
      message = error.message;
    }
  }
  if (dealt !== hand) return;
  result = report;
  Object.assign($("verdict"), { textContent: message, className: report?.hits === hand.length ? "good" : "" });
  render();
});

function deal(from) {
  const all = table() ? examples() : [];
  offset = from < all.length ? from : 0;
  hand = [...all.slice(offset), ...all.slice(0, offset)].slice(0, HAND);
  dealtFor = state.reading.done ? state.reading : null;
  result = null;
  if (state.reading.done && hand.length < HAND && table()) $("own").open = true;
  render();
  verify();
}

function keep(event) {
  event.preventDefault();
  const question = $("question").value.trim();
  if (!finished([question]).length || !table()) return;
  if (inStore()) {
    if (!state.relations.has(state.relation)) adopt(state.relation, table());
    const own = state.relations.get(state.relation);
    own.questions = [...new Set([...(own.questions ?? []), question])];
  }
  addQuestion(question);
  toast(`Added to ${spoken(state.relation)}.`);
  $("question").value = "";
  deal(offset + HAND);
}

function addSentence(event) {
  event.preventDefault();
  const text = $("own-text").value.trim(), subject = $("own-subject").value.trim(), typed = $("own-answers").value;
  const answers = (text.includes(typed.trim()) ? [typed] : typed.split(";")).map((answer) => answer.trim()).filter(Boolean);
  const absent = [subject, ...answers].find((words) => !words || !text.includes(words));
  if (absent !== undefined || !answers.length) return toast(`“${absent ?? typed}” is not in the sentence. Copy it from there.`, "warning");
  state.sentences.push({ relation: state.relation, text, subject, answers, origin: "yours" });
  $("own-form").reset();
  $("own-text").focus();
  deal(0);
}

export function start() {
  $("question").oninput = () => {
    expandSubject($("question"));
    verify();
  };
  $("asking").onsubmit = keep;
  $("own-form").onsubmit = addSentence;
  $("deal").onclick = () => deal(offset + HAND);
  on("view", () => state.view === "querify" && deal(0));
  on("candidates", () => state.view === "querify" && state.reading !== dealtFor && deal(state.reading.done ? offset : 0));
}
