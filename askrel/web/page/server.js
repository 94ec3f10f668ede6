// Calls to the server, and telling the user how they went.
import { $ } from "../shared/elements.js";

export async function call(path, body = {}) {
  const token = sessionStorage.getItem("token");
  const response = await fetch(`api/workbench/${path}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Error("The server does not answer. Start `askrel serve` again; your draft is still here.");
  });
  if (response.status === 401) {
    await askForToken(token !== null);
    return call(path, body);
  }
  if (response.ok) return response.json();
  const problem = await response.json().catch(() => ({ detail: "The server failed. Its terminal says why." }));
  throw new Error(problem.detail);
}

async function askForToken(refused) {
  $("refused").textContent = refused ? "That is not the token." : "";
  $("unlock").showModal();
  await new Promise((resolve) => $("unlock").addEventListener("close", resolve, { once: true }));
  sessionStorage.setItem("token", $("token").value);
}

// Runs the task at once, or once more after the run in progress. So fast typing never builds a queue.
export function coalesced(task) {
  let running = false, again = false;
  return async () => {
    again = true;
    if (running) return;
    running = true;
    try {
      while (again) {
        again = false;
        await task();
      }
    } finally {
      running = false;
    }
  };
}

let fading;
export function toast(message, kind = "") {
  Object.assign($("toast"), { textContent: message, className: kind, hidden: false });
  clearTimeout(fading);
  fading = setTimeout(() => ($("toast").hidden = true), kind ? 9000 : 2500);
}
