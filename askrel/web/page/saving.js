// Saving the schema: to the file that the server was started with, or as a download.
import { $ } from "../shared/elements.js";
import { call, toast } from "./server.js";
import { isDirty, keepDraft, on, state, wholeSchema } from "./state.js";

function render() {
  $("saved").textContent = isDirty() ? "Unsaved changes" : "";
}

function finish(snapshot, message) {
  state.saved = snapshot;
  render();
  toast(message);
}

async function download() {
  const schema = wholeSchema(), snapshot = JSON.stringify(schema), name = state.server.file ?? "schema.toml";
  const href = URL.createObjectURL(new Blob([await call("toml", { schema })], { type: "application/toml" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  if (!state.server.file) finish(snapshot, `Use it with: askrel extract INPUT --schema ${name}`);
}

export async function save() {
  if (!state.server.file) return download();
  const schema = wholeSchema(), snapshot = JSON.stringify(schema);
  state.revision = await call("save", { schema, revision: state.revision });
  finish(snapshot, `Saved ${state.server.file}.`);
}

export function start() {
  const { file } = state.server;
  Object.assign($("save"), { hidden: !file, textContent: `Save ${file}`, onclick: save });
  Object.assign($("download"), { className: file ? "quiet" : "primary", onclick: download });
  addEventListener("beforeunload", (event) => isDirty() && event.preventDefault());
  addEventListener("pagehide", keepDraft);
  on("relation draft candidates", render);
}
