// What the page knows, and the events through which its parts hear of changes:
//   view        another view is shown
//   relation    another relation or source is shown, or its list of questions has changed
//   draft       the text or the relation has been edited
//   candidates  there are new candidates, decisions or thresholds
//   selection   another candidate is selected
import { SAMPLE } from "./sample.js";

export const X = "{x}";

export const state = {
  server: null, // What the server said at the start.
  relations: new Map(), // The draft schema's tables, by name.
  types: {},
  saved: "", // The draft as it was last loaded, saved or downloaded.
  revision: "", // That of the file behind the draft.
  text: SAMPLE,
  verdicts: new Map(), // Decisions about the text's candidates. A store keeps its own.
  sentences: [], // The user's own examples.
  source: "text",
  view: "review",
  relation: null,
  solo: null, // The index of the question that is read alone; null for all together.
  reading: { facts: [], total: 0, text: "" },
  selected: null,
};

const events = new EventTarget();
export const on = (topics, listener) => topics.split(" ").forEach((topic) => events.addEventListener(topic, () => listener()));
export const emit = (topic) => events.dispatchEvent(new Event(topic));

export const inStore = () => state.source === "store";
export const stored = () => new Map(Object.entries(state.server.store?.relations ?? {}));
export const relationNames = () => [...(inStore() ? stored() : state.relations).keys()];
export const table = () => (inStore() ? stored().get(state.relation)?.table : state.relations.get(state.relation));
export const threshold = () => (inStore() ? stored().get(state.relation) : table())?.threshold ?? state.server.threshold;
export const keyOf = (fact) => JSON.stringify(fact.names);
export const selectedFact = () => state.reading.facts.find((fact) => keyOf(fact) === state.selected);
export const verdictOf = (fact) => (inStore() ? fact.accepted : state.verdicts.get(keyOf(fact))?.accepted) ?? null;
export const isKept = (fact) => verdictOf(fact) ?? fact.score >= threshold();
export const finished = (questions = []) => questions.filter((question) => question.includes(X) && /[\p{L}\p{N}]/u.test(question.replaceAll(X, "")));

// Why there are no questions to edit.
export function missingNote() {
  if (state.relation !== null) return "This is part of a frame. Its questions are edited in the schema file.";
  return inStore() ? "The store has no relations." : "Name a relation under Relations to begin.";
}

export function showRelation(name, source = state.source) {
  state.source = source;
  const names = relationNames();
  state.relation = names.includes(name) ? name : names[0] ?? null;
  Object.assign(state, { solo: null, selected: null, reading: { facts: [], total: 0, text: "" } });
  emit("relation");
  emit("candidates");
}

export function showView(view) {
  state.view = view;
  emit("view");
}

export function select(fact) {
  state.selected = fact ? keyOf(fact) : null;
  emit("selection");
}

// Adds a relation that came from the library or the store, with any of the library's types that it uses.
export function adopt(name, definition) {
  for (const type of [definition.subject, definition.object].flat()) {
    if (Object.hasOwn(state.server.library_types, type)) state.types[type] ??= state.server.library_types[type];
  }
  state.relations.set(name, structuredClone(definition));
}

// The whole draft, as it would be saved.
export function wholeSchema() {
  const relations = [...state.relations].map(([name, each]) =>
    [name, { ...each, questions: (each.questions ?? []).filter((question) => question.trim()) }]);
  return { types: state.types, relations: Object.fromEntries(relations), frames: state.server.schema?.frames };
}

// The relation on show, with the questions that can be read. Null if there is none.
export function schemaInHand() {
  const { questions = [], subject, object, threshold } = table() ?? {};
  const asked = finished(state.solo === null ? questions : questions.slice(state.solo, state.solo + 1));
  return asked.length ? { types: state.types, relations: { [state.relation]: { questions: asked, subject, object, threshold } } } : null;
}

export const isDirty = () => JSON.stringify(wholeSchema()) !== state.saved;

// The draft outlasts a reload, and goes when the tab closes.
const KEPT = ["types", "saved", "revision", "text", "sentences", "source", "view", "relation"];
const draftKey = () => JSON.stringify(["draft 1", state.server.file, state.server.store?.name]);

export function keepDraft() {
  const draft = Object.fromEntries(KEPT.map((key) => [key, state[key]]));
  sessionStorage.setItem(draftKey(), JSON.stringify({ ...draft, relations: [...state.relations], verdicts: [...state.verdicts] }));
}

export function load(server) {
  state.server = server;
  const draft = JSON.parse(sessionStorage.getItem(draftKey()));
  if (draft) Object.assign(state, draft, { relations: new Map(draft.relations), verdicts: new Map(draft.verdicts) });
  else if (server.store) state.source = "store";
  if (draft && draft.revision === server.revision && isDirty()) return;
  Object.assign(state, { relations: new Map(Object.entries(server.schema?.relations ?? {})), types: server.schema?.types ?? {} });
  if (!server.schema) stored().forEach((each, name) => each.table && adopt(name, each.table));
  if (draft && !server.file && draft.relations.length) Object.assign(state, { relations: new Map(draft.relations), types: draft.types });
  Object.assign(state, { revision: server.revision, saved: JSON.stringify(wholeSchema()) });
}
