// Every page works without this. It adds counters, copy buttons, progress, Cancel in place and guards on forms.
"use strict";

// In the page's language: see `script_words` in macros/ui.html.
const words = document.getElementById("script-words").dataset;
const number = new Intl.NumberFormat(words.locale);
// How long a form that was sent ignores further taps.
const RETRY_AFTER_MS = 20_000;
// The form that is being sent or cancelled, whose text needs no warning.
let leavingForm = null;
// Whether the script is leaving the page after a save, which needs no warning at all.
let isSaved = false;

function addCounters() {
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
}

function addCopyButtons() {
  for (const button of document.querySelectorAll("[data-copy]")) {
    const text = button.previousElementSibling;
    const label = button.textContent;
    button.hidden = false;
    button.addEventListener("click", async () => {
      getSelection().selectAllChildren(text);
      // Browsers offer no clipboard over plain HTTP, so there the text is only selected.
      await navigator.clipboard?.writeText(text.textContent);
      button.textContent = navigator.clipboard ? button.dataset.copied : button.dataset.selected;
      setTimeout(() => (button.textContent = label), 2000);
    });
  }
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

function followProgress() {
  const bar = document.querySelector("progress[data-follow]");
  if (bar) setTimeout(follow, 500, bar);
}

// A new business starts with this browser's time zone, and that zone's country.
function suggestTimeZone() {
  for (const zones of document.querySelectorAll("select[data-suggest]")) {
    const found = JSON.parse(zones.dataset.suggest)[Intl.DateTimeFormat().resolvedOptions().timeZone];
    if (found) [zones.value, zones.form.elements.country.value] = found;
  }
}

function addTickAllButtons() {
  for (const button of document.querySelectorAll("[data-tick-all]")) {
    button.hidden = false;
    button.addEventListener("click", () => {
      for (const box of button.form.querySelectorAll(`[name=${button.dataset.tickAll}]`)) box.checked = true;
    });
  }
}

// "Owners only" is suggested while a text about money or plans is typed.
function suggestOwnersOnly() {
  for (const hint of document.querySelectorAll("[data-private]")) {
    const group = hint.closest(".source, form");
    const [box, choice] = [group?.querySelector("textarea"), group?.querySelector("select")];
    if (!box || !choice) continue;
    const pattern = new RegExp(hint.dataset.private, "i");
    group.addEventListener("input", () => (hint.hidden = choice.value === "owners" || !pattern.test(box.value)));
  }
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
function focusOnOpening() {
  for (const summary of document.querySelectorAll(":is(.section, .rows li) > details > summary")) {
    summary.addEventListener("click", () => setTimeout(() => summary.parentNode.querySelector("textarea").focus()));
  }
}

// A second tap would make the browser drop the first reply, which may be the only one to show a new key.
addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  if (form.ariaBusy) return event.preventDefault();
  if (form.matches("[data-keeps-files]")) return sendFiles(event);
  if (holdsTyping(form)) return sendFromPage(event);
  leavingForm = form;
  if (!form.matches("[data-download]")) markBusy(form);
});

function markBusy(form) {
  form.ariaBusy = "true";
  setTimeout(() => (form.ariaBusy = null), RETRY_AFTER_MS);
}

// A sign-in is left to the browser and its password manager, unless it holds the text of an earlier form.
function holdsTyping(form) {
  if (form.querySelector("[name^='held.']")) return true;
  if (form.querySelector("[type=password], [autocomplete=one-time-code]")) return false;
  return hasUnsavedText(form) || form.querySelector("[type=url], [type=email], [type=tel]");
}

// If the browser sent this form and no answer came, it would swap the page, and what was typed, for its error
// page. So the form is sent from here, and the page stays until Shoplore has answered. Nothing is stored.
async function sendFromPage(event) {
  event.preventDefault();
  const { target: form, submitter } = event;
  if (otherFormsHaveText(form) && !confirm(words.dropOthers)) return;
  const wasOnline = navigator.onLine;
  const fields = new FormData(form, submitter);
  form.querySelector(".not-sent")?.remove();
  markBusy(form);
  try {
    const reply = await fetch(form.getAttribute("action"), {
      method: "POST",
      headers: { "X-Sent-By-Script": "1" },
      body: form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields),
    });
    if (reply.status === 204) return goOn(reply.headers.get("Location"));
    // The form was sent on to another page, which is the one to load again.
    if (reply.redirected) history.replaceState(null, "", reply.url);
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    // Any other page is a proxy's, which could not reach Shoplore.
    if (page.getElementById("script-words")) return showInstead(page);
  } catch {
    // The connection failed, before or after the form arrived. Its `once` field makes it safe to send again.
  }
  form.ariaBusy = null;
  const note = Object.assign(document.createElement("p"), { className: "callout bad not-sent", role: "alert" });
  note.textContent = wasOnline ? words.noAnswer : words.offline;
  (submitter?.closest("form > *, details > *") ?? form.firstElementChild).before(note);
  note.scrollIntoView({ block: "nearest" });
}

// Loads a page afresh, as a redirect does. From "/a" to "/a#b" a browser would only scroll, so this sets out
// from another address, which the new page then replaces in the history.
function goOn(address) {
  isSaved = true;
  history.pushState(null, "", "?saved");
  location.replace(address);
}

// Shows the page that answered a form: its errors, its preview or a new key.
function showInstead(page) {
  document.title = page.title;
  document.body.replaceWith(page.body);
  enhancePage();
  scrollTo(0, 0);
  document.querySelector("[autofocus]")?.focus();
}

// A page cannot refill a file input. So this form is sent in the background, with progress, and if it comes
// back with a question or an error, the chosen files are moved into the new copy of it.
function sendFiles(event) {
  event.preventDefault();
  const form = event.target;
  const panel = form.querySelector(".sending");
  const [status, progress] = panel.children;
  const request = new XMLHttpRequest();
  const say = (text) => (status.textContent = text);
  form.ariaBusy = "true";
  panel.hidden = progress.hidden = false;
  say(words.sending);
  request.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / total);
  request.upload.onload = () => {
    progress.removeAttribute("value");
    const hasPhotos = [...form.elements.file.files].some((file) => file.type.startsWith("image/"));
    say(hasPhotos ? words.readingPhotos : words.readingFiles);
  };
  const fail = (text) => {
    form.ariaBusy = null;
    progress.hidden = true;
    say(text);
  };
  request.onerror = () => fail(words.notArrived);
  request.onload = () => {
    const page = request.response;
    const returned = page?.querySelector("form[data-keeps-files]");
    if (request.responseURL !== form.action) {
      leavingForm = form;
      return location.assign(request.responseURL);
    }
    if (request.status === 401) return fail(words.signedOut);
    if (!returned) return fail(page?.querySelector("[role=alert], .callout")?.textContent ?? words.failed);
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

function showCameras() {
  for (const field of document.querySelectorAll("[data-camera]")) field.hidden = false;
}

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
    count === 1 ? words.onePhoto : words.photos.replace("{number}", number.format(count));
}

// A page that Back restores from memory is a new visit: what was typed then is dropped, since it may have been
// corrected or erased since, and its forms may be sent again.
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  isSaved = false;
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

function otherFormsHaveText(except) {
  return [...document.forms].some((form) => form !== except && hasUnsavedText(form));
}

// Sending one form, or following a link, would drop what was typed into another, so the browser asks first.
addEventListener("beforeunload", (event) => {
  if (!isSaved && otherFormsHaveText(leavingForm)) {
    event.preventDefault();
    if (leavingForm) leavingForm.ariaBusy = null;
  }
  leavingForm = null;
});

// The listeners on the window serve any page. These belong to the elements of the one that is shown.
function enhancePage() {
  addCounters();
  addCopyButtons();
  addTickAllButtons();
  showCameras();
  followProgress();
  suggestTimeZone();
  suggestOwnersOnly();
  focusOnOpening();
}

enhancePage();
