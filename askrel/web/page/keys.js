// The keyboard.
import { $, html } from "../shared/elements.js";
import { judge, move } from "./candidates.js";
import { addQuestion, readAlone } from "./editor.js";
import { save } from "./saving.js";
import { pickRelation } from "./sidebar.js";
import { relationNames, showView, state } from "./state.js";
import { nudge } from "./tuning.js";
import { explain } from "./why.js";

const VIEWS = ["review", "querify", "table", "graph"];
const nextRelation = (step) => pickRelation(relationNames().at((relationNames().indexOf(state.relation) + step) % relationNames().length));

// [keys, what they do, action, whether they work outside Review]. The action is told which of its keys was pressed.
const BINDINGS = [
  [["j", "k"], "Next or previous candidate; the arrows too", (which) => move(which ? -1 : 1)],
  [["a", "r"], "Accept or reject, and go on", (which) => judge(!which)],
  [["u"], "Take the decision back", () => judge(null)],
  [["[", "]"], "Lower or raise the threshold", (which) => nudge(which ? 0.05 : -0.05)],
  [["w"], "Why this answer, or why none", explain],
  [["e", "q"], "Edit the first question, or add one", (which) => (which ? addQuestion() : $("questions").querySelector("input")?.focus())],
  [["t"], "Edit the text", () => $("text").focus()],
  [[",", "."], "Previous or next relation", (which) => nextRelation(which ? 1 : -1), true],
  [["n"], "New relation", () => $("new-name").focus(), true],
  [["1", "2", "3", "4"], "Review, Querify, Table, Graph", (which) => showView(VIEWS[which]), true],
  [["/"], "Search the facts", () => { if (state.view !== "graph") showView("table"); $("search").focus(); }, true],
  [["?"], "This list", () => $("keys").showModal(), true],
];
const OTHERS = [[["Esc"], "Leave a field, and read all the questions together"], [["Ctrl", "S"], "Save the schema"]];

// On a keyboard with other letters, such as Hebrew, the key's position counts.
const pressed = ({ key, code }) =>
  ({ ArrowDown: "j", ArrowUp: "k" })[key] ?? (/^[^\0-\x7f]/.test(key) ? code.replace("Key", "") : key).toLowerCase();

function onKey(event) {
  const key = pressed(event), { target } = event;
  if (document.querySelector("dialog[open]") || event.isComposing) return;
  if ((event.ctrlKey || event.metaKey) && key === "s") {
    event.preventDefault();
    save();
  } else if (key === "escape") {
    target.blur();
    readAlone(null);
  } else if (!event.ctrlKey && !event.metaKey && !event.altKey && !target.matches("input:not([type=range]), textarea, select")) {
    const [keys, , action, anywhere] = BINDINGS.find(([each]) => each.includes(key)) ?? [];
    if (!action || !(anywhere || state.view === "review")) return;
    event.preventDefault();
    action(keys.indexOf(key));
  }
}

export function start() {
  $("key-list").append(...[...BINDINGS, ...OTHERS].flatMap(([keys, meaning]) =>
    [html("dt", "", ...keys.map((key) => html("kbd", "", key.length > 1 ? key : key.toUpperCase()))), html("dd", "", meaning)]));
  $("help").onclick = () => $("keys").showModal();
  addEventListener("keydown", onKey);
}
