// The list of relations, and adding one.
import { $, html, spoken } from "../shared/elements.js";
import { button, isolated } from "./parts.js";
import { call } from "./server.js";
import { adopt, inStore, on, relationNames, showRelation, showView, state } from "./state.js";

export function pickRelation(name) {
  showRelation(name);
  if (state.view !== "querify") showView("review");
}

function render() {
  const hadFocus = $("relations").contains(document.activeElement);
  $("relations").replaceChildren(...relationNames().map((name) => {
    const node = button("", isolated(spoken(name)), () => pickRelation(name));
    node.ariaCurrent = String(name === state.relation && ["review", "querify"].includes(state.view));
    return html("li", "", node);
  }));
  if (hadFocus) $("relations").querySelector("[aria-current=true]")?.focus();
  $("new-relation").hidden = inStore();
}

async function add(event) {
  event.preventDefault();
  const name = $("new-name").value.trim().toLowerCase().replace(/[\s_]+/g, "_");
  if (!name) return;
  $("new-name").value = "";
  if (!state.relations.has(name)) {
    const known = Object.hasOwn(state.server.library, name) && (await call("library", { name })).relations;
    for (const [each, definition] of Object.entries(known || { [name]: { questions: [""] } })) {
      if (!state.relations.has(each)) adopt(each, definition);
    }
  }
  showRelation(name);
  showView("review");
  $("questions").querySelector("input")?.focus();
}

export function start() {
  $("library").append(...Object.entries(state.server.library).map(([name, about]) => new Option(about ?? "", name)));
  $("new-relation").onsubmit = add;
  on("relation view", render);
}
