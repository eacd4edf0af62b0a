// Every page works without this. It adds live counters, copy buttons, progress and a warning about unsaved text.
"use strict";

const number = new Intl.NumberFormat("en");

for (const counter of document.querySelectorAll("[data-cap]")) {
  const box = counter.previousElementSibling;
  const cap = Number(counter.dataset.cap);
  const count = () => {
    // In code points, as the server counts.
    const length = [...box.value.trim()].length;
    counter.textContent = `${number.format(length)} / ${number.format(cap)}`;
    counter.classList.toggle("over", length > cap);
  };
  box.addEventListener("input", count);
  count();
}

for (const button of document.querySelectorAll("[data-copy]")) {
  const text = button.previousElementSibling;
  button.hidden = false;
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(text);
    // There is no clipboard over plain HTTP, where the selection has to do.
    await navigator.clipboard?.writeText(text.textContent);
    button.textContent = navigator.clipboard ? "Copied" : "Selected";
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}

// A page that is waiting for something has a <progress data-follow>, and is loaded again once it has none.
async function follow(bar) {
  try {
    const reply = await fetch(location.href);
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    const now = page.querySelector("progress[data-follow]");
    if (reply.ok && !now) return location.replace(location.pathname);
    if (now?.hasAttribute("value")) bar.value = now.value;
  } catch {
    // The connection dropped. The next turn tries again.
  }
  setTimeout(follow, 1000, bar);
}

const bar = document.querySelector("progress[data-follow]");
if (bar) setTimeout(follow, 500, bar);

// Sending one form, or following a link, would drop what was typed into another, so the browser asks first.
let sending = null;
addEventListener("submit", (event) => (sending = event.target));
addEventListener("beforeunload", (event) => {
  const boxes = [...document.querySelectorAll("textarea")];
  if (boxes.some((box) => box.form !== sending && box.value !== box.defaultValue)) event.preventDefault();
  sending = null;
});
