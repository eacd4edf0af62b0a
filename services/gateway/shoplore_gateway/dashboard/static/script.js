// Every page works without this. It adds counters, copy buttons, progress, Cancel in place and guards on forms.
"use strict";

const number = new Intl.NumberFormat("en");
// How long a form that was sent ignores further taps.
const RETRY_AFTER_MS = 20_000;
// The form that is being sent or cancelled, whose text needs no warning.
let leavingForm = null;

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
    // Browsers offer no clipboard over plain HTTP, so there the text is only selected.
    await navigator.clipboard?.writeText(text.textContent);
    button.textContent = navigator.clipboard ? "Copied" : "Selected";
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}

// A page that is waiting for something has a <progress data-follow>, and is loaded again once it has none.
async function follow(bar) {
  try {
    const reply = await fetch(location.href, { headers: { "X-Background": "1" } });
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    const now = page.querySelector("progress[data-follow]");
    if (reply.ok && !now) return location.replace(location.pathname + location.search);
    if (now?.hasAttribute("value")) bar.value = now.value;
  } catch {
    // The connection dropped. The next poll tries again.
  }
  setTimeout(follow, 1000, bar);
}

const bar = document.querySelector("progress[data-follow]");
if (bar) setTimeout(follow, 500, bar);

// A new business starts with this browser's time zone, and that zone's country.
for (const zones of document.querySelectorAll("select[data-suggest]")) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (![...zones.options].some((option) => option.value === zone)) continue;
  zones.value = zone;
  const { country } = zones.form.elements;
  country.value = JSON.parse(zones.dataset.suggest)[zone] ?? country.value;
}

for (const button of document.querySelectorAll("[data-tick-all]")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    for (const box of button.form.querySelectorAll(`[name=${button.dataset.tickAll}]`)) box.checked = true;
  });
}

// "Owners only" is suggested while a text about money or plans is typed.
for (const hint of document.querySelectorAll("[data-private]")) {
  const group = hint.closest(".source, form");
  const [box, choice] = [group?.querySelector("textarea"), group?.querySelector("select")];
  if (!box || !choice) continue;
  const words = new RegExp(hint.dataset.private, "i");
  group.addEventListener("input", () => (hint.hidden = choice.value === "owners" || !words.test(box.value)));
}

// Cancel puts its card's fields back as they are saved, and closes the card.
addEventListener("click", (event) => {
  const card = event.target.closest("[data-cancel]")?.closest("details");
  // A form that came back refused still shows its errors, so the server draws that one afresh.
  if (!card || card.closest("form[data-unsaved]") || card.querySelector("[data-unsaved], .problem")) {
    if (card) leavingForm = event.target.closest("form");
    return;
  }
  event.preventDefault();
  for (const control of card.querySelectorAll("input:not([type=hidden]), textarea, option")) {
    if (control.matches("option")) control.selected = control.defaultSelected;
    else if (control.matches("[type=checkbox], [type=radio]")) control.checked = control.defaultChecked;
    else control.value = control.defaultValue;
    control.dispatchEvent(new Event("input"));
  }
  card.open = false;
  card.querySelector("summary").focus();
});

// An open card or row hides its Edit button, so the focus moves into the text.
for (const summary of document.querySelectorAll(":is(.section, .rows li) > details > summary")) {
  summary.addEventListener("click", () => setTimeout(() => summary.parentNode.querySelector("textarea").focus()));
}

// A second tap would make the browser drop the first reply, which may be the only one to show a new key.
addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  if (form.ariaBusy) return event.preventDefault();
  if (form.matches("[data-keeps-files]")) return sendFiles(event);
  if (!navigator.onLine && form !== reachableForm) return sendIfReachable(event);
  leavingForm = form;
  if (form.matches("[data-download]")) return;
  form.ariaBusy = "true";
  setTimeout(() => (form.ariaBusy = null), RETRY_AFTER_MS);
});

// Sending a form with no network would swap this page, and what was typed, for the browser's error page.
// Shoplore is asked first, since it may be on this very computer.
let reachableForm = null;
async function sendIfReachable(event) {
  event.preventDefault();
  const { target: form, submitter } = event;
  form.querySelector(".offline")?.remove();
  try {
    await fetch("/healthz");
    reachableForm = form;
    form.requestSubmit(submitter);
    reachableForm = null;
  } catch {
    const note = Object.assign(document.createElement("p"), { className: "callout bad offline", role: "alert" });
    note.textContent = "You are offline, so nothing was saved. What you typed is still here: try again once you are back.";
    (submitter?.closest("form > *, details > *") ?? form.firstElementChild).before(note);
  }
}

// A page cannot refill a file input. So this form is sent in the background, with progress, and if it comes
// back with a question or an error, the chosen files are moved into the new copy of it.
function sendFiles(event) {
  event.preventDefault();
  const form = event.target;
  const panel = form.querySelector(".sending");
  const [status, progress] = panel.children;
  const request = new XMLHttpRequest();
  const say = (words) => (status.textContent = words);
  form.ariaBusy = "true";
  panel.hidden = progress.hidden = false;
  say("Sending…");
  request.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / total);
  request.upload.onload = () => {
    progress.removeAttribute("value");
    const hasPhotos = [...form.elements.file.files].some((file) => file.type.startsWith("image/"));
    say(hasPhotos ? "Reading the photos, which takes up to ten seconds each…" : "Looking for names and numbers…");
  };
  const fail = (words) => {
    form.ariaBusy = null;
    progress.hidden = true;
    say(words);
  };
  request.onerror = () => fail("That did not arrive. Check your connection, and try again.");
  request.onload = () => {
    const page = request.response;
    const returned = page?.querySelector("form[data-keeps-files]");
    if (request.responseURL !== form.action) {
      leavingForm = form;
      return location.assign(request.responseURL);
    }
    if (request.status === 401) return fail("Your sign-in ran out. Reload this page, and choose the file again.");
    if (!returned) return fail(page?.querySelector("[role=alert], .callout")?.textContent ?? "That did not work. Try again.");
    const { files } = form.querySelector("[type=file]");
    form.replaceWith(returned);
    showCameras();
    returned.querySelector("[type=file]").files = files;
    returned.querySelector("[autofocus]")?.focus();
  };
  request.open("POST", form.action);
  request.setRequestHeader("X-Background", "1");
  request.responseType = "document";
  request.send(new FormData(form));
}

// Choosing or dropping files sends them at once, since nothing changes until they are approved.
addEventListener("change", ({ target }) => {
  if (!target.matches("[data-keeps-files] [type=file]") || !target.files.length) return;
  if (target.matches("[capture]")) addPhoto(target);
  else target.form.requestSubmit();
});

const showCameras = () => document.querySelectorAll("[data-camera]").forEach((field) => (field.hidden = false));
showCameras();

// A camera gives one photo at a time, so they are gathered until the owner has taken every page.
function addPhoto(camera) {
  const chosen = camera.form.elements.file;
  const pages = new DataTransfer();
  // Files that came back refused are not pages of the new document.
  const earlier = camera.dataset.isGathering ? chosen.files : [];
  for (const file of [...earlier, ...camera.files]) pages.items.add(file);
  chosen.files = pages.files;
  camera.value = "";
  camera.dataset.isGathering = "true";
  const count = pages.files.length;
  camera.previousElementSibling.textContent =
    `You have ${count === 1 ? "1 photo" : `${count} photos`}. Take the next page, or send ${count === 1 ? "it" : "them"} with the button below.`;
}

// A page that Back restores from memory is a new visit: what was typed then is dropped, since it may have been
// corrected or erased since, and its forms may be sent again.
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  for (const form of document.forms) {
    form.ariaBusy = null;
    // A suggested time zone is no typing, and a reset would lose it.
    if (!form.querySelector("[data-suggest]")) form.reset();
    for (const box of form.querySelectorAll("textarea")) box.dispatchEvent(new Event("input"));
    if (form.elements.once) form.elements.once.value += "+";
  }
});

function hasUnsavedText(form) {
  const boxes = [...form.querySelectorAll("textarea, input[type=text]:not([name=query], [name=confirm])")];
  // Back does not restore ticks, so a row that was unticked would be approved after all.
  const unticked = form.querySelector("[type=checkbox][checked]:not(:checked)");
  return form.matches("[data-unsaved]") || unticked || boxes.some((box) => box.value !== box.defaultValue);
}

// Sending one form, or following a link, would drop what was typed into another, so the browser asks first.
addEventListener("beforeunload", (event) => {
  if ([...document.forms].some((form) => form !== leavingForm && hasUnsavedText(form))) {
    event.preventDefault();
    if (leavingForm) leavingForm.ariaBusy = null;
  }
  leavingForm = null;
});
