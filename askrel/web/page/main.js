// Starts each part of the page, and runs the header.
import { $ } from "../shared/elements.js";
import * as candidates from "./candidates.js";
import * as editor from "./editor.js";
import * as facts from "./facts.js";
import * as keys from "./keys.js";
import * as querify from "./querify.js";
import * as reading from "./reading.js";
import * as saving from "./saving.js";
import { call, toast } from "./server.js";
import * as sidebar from "./sidebar.js";
import { load, on, showRelation, showView, state } from "./state.js";
import * as text from "./text.js";
import * as tuning from "./tuning.js";
import * as why from "./why.js";

function segments(id, current, pick) {
  for (const choice of $(id).children) {
    choice.ariaPressed = String(choice.value === current);
    choice.onclick = () => pick(choice.value);
  }
}

function render() {
  for (const id of ["review", "querify", "table", "graph"]) $(id).hidden = id !== state.view;
  $("facts").hidden = $("table").hidden && $("graph").hidden;
  segments("views", state.view, showView);
  segments("sources", state.source, (source) => showRelation(state.relation, source));
}

function switchTheme() {
  const now = localStorage.getItem("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  localStorage.setItem("theme", (document.documentElement.style.colorScheme = now === "dark" ? "light" : "dark"));
}

async function start() {
  load(await call("start"));
  $("sources").hidden = !state.server.store;
  $("store-name").textContent = state.server.store?.name;
  on("view relation", render);
  on("view", () => state.view === "querify" && $("question").focus());
  for (const part of [reading, sidebar, editor, text, candidates, tuning, why, querify, facts, saving, keys]) part.start();
  showRelation(state.relation);
  showView(state.view);
}

document.documentElement.style.colorScheme = localStorage.getItem("theme") ?? "";
$("theme").onclick = switchTheme;
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  toast(event.reason.message, "warning");
});
start();
