// Fetching the candidates of the relation on show, and recording what the user decides about them.
import { $ } from "../shared/elements.js";
import { call, coalesced, toast } from "./server.js";
import { emit, inStore, keyOf, on, schemaInHand, selectedFact, state, stored, threshold } from "./state.js";

let writes = Promise.resolve();

// Changes reach the store in the order they were made. If one fails, the page goes back to what the store holds.
function write(path, body) {
  writes = writes.then(() => call(`store/${path}`, body)).catch((error) => {
    toast(error.message, "warning");
    refresh();
  });
}
export const written = () => writes;

async function fetchCandidates() {
  const { text, relation } = state, schema = schemaInHand();
  if (inStore() && relation !== null) return written().then(() => call("store/candidates", { name: relation }));
  if (inStore() || !schema) return { facts: [], total: 0, text };
  return { ...(await call("candidates", { text, schema })), text };
}

const refresh = coalesced(async () => {
  const { relation, source } = state, began = performance.now();
  $("review").ariaBusy = "true";
  const reading = await fetchCandidates().catch((error) => ({ facts: [], total: 0, text: "", problem: error.message }));
  if (relation !== state.relation || source !== state.source) return;
  reading.facts.sort((a, b) => b.score - a.score);
  state.reading = { ...reading, took: performance.now() - began, done: true };
  if (!selectedFact()) state.selected = reading.facts.length ? keyOf(reading.facts[0]) : null;
  $("review").ariaBusy = "false";
  emit("candidates");
});

// `accepted` is true, false, or null to take a decision back.
export function decide(fact, accepted) {
  if (inStore()) {
    fact.accepted = accepted;
    write("decide", { names: fact.names, accepted });
  } else if (accepted === null) {
    state.verdicts.delete(keyOf(fact));
  } else {
    state.verdicts.set(keyOf(fact), { names: fact.names, accepted, sentence: fact.evidence[0].sentence });
  }
  emit("candidates");
}

export function moveThreshold(value) {
  if (state.relation === null) return;
  if (inStore()) stored().get(state.relation).threshold = value;
  if (state.relations.has(state.relation) && (!inStore() || state.server.file)) state.relations.get(state.relation).threshold = value;
  emit("candidates");
}

export function settleThreshold() {
  if (inStore() && state.relation !== null) write("threshold", { name: state.relation, threshold: threshold() });
}

export function start() {
  on("relation draft", refresh);
}
