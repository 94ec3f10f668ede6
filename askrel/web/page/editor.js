// The relation's questions and types. The question being edited is read alone, so that its own effect shows.
import { $, build, html, spoken } from "../shared/elements.js";
import { button, expandSubject } from "./parts.js";
import { examples } from "./examples.js";
import { call } from "./server.js";
import { X, adopt, emit, finished, inStore, missingNote, on, showRelation, state, table } from "./state.js";
import { SAMPLE } from "./sample.js";

const inputs = () => [...$("questions").querySelectorAll("input")];
const names = new Set(); // Subjects seen so far, by which an ordinary question becomes a template.

export function readAlone(index) {
  if (state.solo === index) return;
  state.solo = index;
  showSolo();
  emit("draft");
}

function showSolo() {
  [...$("questions").children].forEach((row, index) => (row.firstChild.ariaPressed = String(index === state.solo)));
  $("together").hidden = state.solo === null;
  $("together").replaceChildren(`Question ${state.solo + 1} alone. Show all together `, html("kbd", "", "Esc"));
}

function edit(input, index) {
  expandSubject(input);
  table().questions[index] = input.value;
  $("hint").textContent = input.value.includes(X) ? "" : "Write X for the subject, or ask about a name from the text and press Enter.";
  state.solo = index;
  showSolo();
  emit("draft");
}

// Puts {x} for a known name, and points out questions that are worded alike.
async function settle(input, index) {
  const question = input.value, own = table(), words = question.split(/[^\p{L}\p{N}]+/u);
  const subject = [...names].find((name) => question.includes(name)) ??
    [...names].flatMap((name) => name.split(" ")).find((word) => /^\p{Lu}/u.test(word) && words.includes(word, 1)) ?? null;
  if (!question.trim()) return;
  const others = Object.fromEntries([...state.relations].map(([name, each]) =>
    [name, finished(each.questions?.filter((_, at) => each !== own || at !== index))]));
  const reply = await call("template", { question, subject, others }).catch((error) => ({ error }));
  if (!input.isConnected || input.value !== question) return;
  const [relation, twin] = reply.duplicates?.[0] ?? [];
  $("hint").textContent = reply.error?.message ?? (twin ? `Worded much like “${twin}” in ${spoken(relation)}.` : "");
  if (reply.error || reply.template === question) return;
  input.value = own.questions[index] = reply.template;
  emit("draft");
}

function questionRow(question, index) {
  const label = `Question ${index + 1}`;
  const input = build(html("input", ""), { dir: "auto", "aria-label": label, placeholder: "Ask about X, as in: Where did X study?" }, []);
  Object.assign(input, { value: question, readOnly: inStore(), oninput: () => edit(input, index), onchange: () => settle(input, index) });
  const number = button("number", String(index + 1), () => readAlone(state.solo === index ? null : index), `Read question ${index + 1} alone`);
  number.disabled = inStore();
  return html("li", "row", number, input, !inStore() && button("quiet", "✕", () => removeQuestion(index), `Remove question ${index + 1}`));
}

function removeQuestion(index) {
  table().questions.splice(index, 1);
  state.solo = null;
  emit("relation");
}

export function addQuestion(question = "") {
  if (inStore() || !table()) return;
  const own = table();
  own.questions = [...(own.questions ?? []).filter((each) => each.trim() && each !== question), question];
  state.solo = null;
  emit("relation");
  if (!question) inputs().at(-1).focus();
}

function typeChoice(role) {
  const present = [table()[role] ?? []].flat();
  const choices = [[], present, ...[...state.server.types, ...Object.keys(state.types)].map((type) => [type])];
  const labelled = new Map(choices.map((types) => [types.map(spoken).join(" or ") || "anything", types]));
  const menu = build(html("select", ""), { "aria-label": `Type of the ${role}`, title: `Type of the ${role}` },
    [...labelled].map(([label, types]) => new Option(label, label, false, String(types) === String(present))));
  menu.disabled = inStore();
  menu.onchange = () => {
    table()[role] = labelled.get(menu.value);
    emit("draft");
  };
  return menu;
}

async function suggest() {
  const { relation } = state, sentences = examples().slice(0, 8).map(({ text, subject, answers }) => ({ text, subject, answers }));
  $("suggestions").replaceChildren(html("span", "faint", "Trying questions…"));
  const found = await call("suggest", { relation, description: table().description, sentences }).finally(() => $("suggestions").replaceChildren());
  if (relation !== state.relation) return;
  const fresh = found.filter((question) => !table().questions?.includes(question)).slice(0, 5);
  $("suggestions").append(...fresh.map((question) => button("chip", `+ ${question}`, (event) => {
    const rest = [...$("suggestions").children].filter((chip) => chip !== event.target);
    addQuestion(question);
    $("suggestions").append(...rest);
  })));
  if (!fresh.length) $("suggestions").append(html("span", "faint", "Nothing new. Add example sentences under Querify."));
}

function removeRelation() {
  if (!confirm(`Remove ${spoken(state.relation)} from the schema?`)) return;
  state.relations.delete(state.relation);
  showRelation(null);
}

// A store keeps sentences but not whole texts, so its questions are edited on those.
function tryOnSentences() {
  const sentences = [...new Set(state.reading.facts.map((fact) => fact.evidence[0].sentence))];
  const step = Math.ceil(sentences.length / 25);
  if (state.text.trim() && state.text !== SAMPLE && !confirm("Replace the text with the store's sentences?")) return;
  state.text = sentences.filter((_, index) => index % step === 0).join("\n\n").replace(/\r\n?/g, "\n");
  if (!state.relations.has(state.relation)) adopt(state.relation, table());
  showRelation(state.relation, "text");
}

function staleNote() {
  const asked = (each) => JSON.stringify([finished(each.questions), [each.subject ?? []].flat(), [each.object ?? []].flat()]);
  const draft = state.relations.get(state.relation);
  return inStore() && draft && asked(draft) !== asked(table())
    ? "The store was read with these, and your schema has changed since. Save it and run `askrel extract --store` again." : "";
}

function render() {
  const own = table();
  $("name").textContent = state.relation === null ? "No relation yet" : spoken(state.relation);
  $("name").title = own?.description ?? "";
  $("types").replaceChildren(...(own ? [typeChoice("subject"), "→", typeChoice("object")] : []));
  $("questions").replaceChildren(...(own?.questions ?? []).map(questionRow));
  $("hint").textContent = own ? staleNote() : missingNote();
  $("suggestions").replaceChildren();
  $("editing").hidden = $("remove").hidden = inStore() || !own;
  $("try").hidden = !inStore() || !own;
  showSolo();
}

export function start() {
  $("add-question").onclick = () => addQuestion();
  $("suggest").onclick = suggest;
  $("together").onclick = () => readAlone(null);
  $("remove").onclick = removeRelation;
  $("try").onclick = tryOnSentences;
  on("relation", render);
  on("view", () => readAlone(null));
  on("candidates", () => state.reading.facts.forEach((fact) => names.add(fact.subject)));
}
