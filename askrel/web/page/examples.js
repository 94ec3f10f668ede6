// Sentences that state the relation on show, as {text, subject, answers, origin}.
import { placeOf, slice } from "./parts.js";
import { isKept, state, verdictOf } from "./state.js";

const covered = (piece, role) => slice(piece.sentence, placeOf(piece, role).start, placeOf(piece, role).end);

// The user's own come first, then accepted candidates, then the others above the threshold. A sentence comes once.
export function examples() {
  const found = new Map();
  for (const fact of state.reading.facts.filter(isKept)) {
    const [piece] = fact.evidence, subject = covered(piece, "subject"), key = `${subject}\n${piece.sentence}`;
    if (!found.has(key)) found.set(key, { text: piece.sentence, subject, answers: [], origin: "accepted" });
    found.get(key).answers.push(covered(piece, "object"));
    if (!verdictOf(fact)) found.get(key).origin = "not yet judged";
  }
  const ranked = [
    ...state.sentences.filter((each) => each.relation === state.relation).reverse(),
    ...[...found.values()].sort((a, b) => (b.origin === "accepted") - (a.origin === "accepted")),
  ];
  const firsts = new Map(ranked.toReversed().map((each) => [each.text, each]));
  return ranked.filter((each) => firsts.get(each.text) === each);
}
