// The threshold, and the precision and recall that it gives on what the user has judged.
import { $, counted, svg } from "../shared/elements.js";
import { percent } from "./parts.js";
import { moveThreshold, settleThreshold } from "./reading.js";
import { call, coalesced, toast } from "./server.js";
import { inStore, keyOf, on, state, threshold, verdictOf } from "./state.js";

const BINS = 25;
let curve = { points: [], request: "" };

const judged = () => state.reading.facts.filter((fact) => verdictOf(fact) !== null).map((fact) => [fact.score, verdictOf(fact)]);

// Accepted facts that the text still states but the present questions no longer find. They count against recall.
function lost() {
  const found = new Set(state.reading.facts.map(keyOf));
  return inStore() ? 0 : [...state.verdicts].filter(([key, { names, accepted, sentence }]) =>
    accepted && names[1] === state.relation && !found.has(key) && state.text.includes(sentence)).length;
}

const question = () => ({ judged: judged(), precision: Number($("wanted").value) });

const refresh = coalesced(async () => {
  const body = question(), request = JSON.stringify(body);
  if (request === curve.request) return;
  curve = { ...(body.judged.length ? await call("curve", body) : { points: [] }), request };
  render();
});

function histogram() {
  const bins = Array.from({ length: BINS }, () => ({ accepted: 0, rejected: 0, open: 0 }));
  for (const fact of state.reading.facts) {
    bins[Math.min(BINS - 1, Math.floor(fact.score * BINS))][{ true: "accepted", false: "rejected" }[verdictOf(fact)] ?? "open"]++;
  }
  const size = (bin) => bin.accepted + bin.rejected + bin.open, tallest = Math.max(4, ...bins.map(size)), cut = 100 * threshold();
  const bars = bins.flatMap((bin, index) => {
    let y = 20;
    return Object.entries(bin).filter(([, count]) => count).map(([kind, count]) => {
      const height = 19 * Math.sqrt(size(bin) / tallest) * (count / size(bin));
      return svg("rect", { class: kind, x: (100 * index) / BINS + 0.3, y: (y -= height), width: 100 / BINS - 0.6, height });
    });
  });
  return [svg("rect", { class: "keeping", x: cut, y: 0, width: 100 - cut, height: 20 }), ...bars];
}

function render() {
  const pairs = judged(), accepted = pairs.filter(([, verdict]) => verdict).length, missing = lost();
  const point = curve.points.findLast((each) => each.threshold >= threshold());
  $("threshold").value = threshold();
  $("threshold").disabled = state.relation === null;
  $("threshold-shown").textContent = threshold().toFixed(2);
  $("kept").textContent = state.reading.facts.filter((fact) => fact.score >= threshold()).length;
  $("precision").textContent = percent(point?.precision);
  $("recall").textContent = percent(accepted + missing ? ((point?.recall ?? 0) * accepted) / (accepted + missing) : undefined);
  $("basis").textContent = pairs.length + missing
    ? `From your ${counted(pairs.length + missing, "decision")}${missing ? `; ${missing} accepted no longer found` : ""}`
    : "Judge some candidates to measure the threshold.";
  $("aim").hidden = pairs.length < state.server.fewest || state.solo !== null;
  $("histogram").replaceChildren(...histogram());
}

export function nudge(step) {
  moveThreshold(Math.min(1, Math.max(0, Math.round(100 * (threshold() + step)) / 100)));
  settleThreshold();
}

async function choose() {
  const { relation } = state, { chosen } = await call("curve", question());
  if (relation !== state.relation) return;
  if (chosen === null) return toast("No threshold reaches that precision. Improve the questions.", "warning");
  moveThreshold(chosen);
  settleThreshold();
}

export function start() {
  $("threshold").oninput = () => moveThreshold(Number($("threshold").value));
  $("threshold").onchange = settleThreshold;
  $("choose").onclick = choose;
  on("candidates", render);
  on("candidates", refresh);
}
