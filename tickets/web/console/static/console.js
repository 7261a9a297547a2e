// Every page works as plain links and forms. This adds live updates, keys and kept drafts.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);
const ticket = one("[data-ticket]")?.dataset.ticket;
const typedIn = (field) => field.value !== field.defaultValue || field.hasAttribute("data-dirty");

// Drafts outlive a reload, a move to another ticket and a refused form. One that has a name of its
// own in data-keep, as the amount to approve on an order has, also outlives its card.

const draftKey = (field) => `draft ${ticket} ${field.dataset.keep || field.id || field.name}`;

function restoreDrafts(root) {
  for (const field of all("[data-keep]", root)) {
    field.value = sessionStorage.getItem(draftKey(field)) ?? field.value;
  }
  all("[data-echo]", root).forEach(echo);
}

function echo(field) {
  field.form.querySelector("[data-echoed]").textContent = field.value;
}

document.addEventListener("input", ({ target }) => {
  if (target.matches("[data-keep]")) sessionStorage.setItem(draftKey(target), target.value);
  if (target.matches("[data-echo]")) echo(target);
});

let leaving = false;
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (leaving) return event.preventDefault();
  leaving = true;
  const done = all("[data-keep]", event.target.closest(".decision") ?? event.target);
  sessionStorage.setItem("sent", JSON.stringify(done.map(draftKey)));
});
addEventListener("pageshow", () => (leaving = false));

if (document.body.dataset.saved === "yes" && one(".me") && !one("[data-failure]")) {
  for (const key of JSON.parse(sessionStorage.getItem("sent") ?? "[]")) sessionStorage.removeItem(key);
}
sessionStorage.removeItem("sent");
restoreDrafts(document);
for (const field of all("[data-keep][data-dirty]")) sessionStorage.setItem(draftKey(field), field.value);

// Live updates replace only the regions that changed, and keep what the operator has touched.

const shown = new Map(all("[data-live]").map((region) => [region.id, region.outerHTML]));

// A card can be withdrawn in mid-sentence. The next letters must not land on the page as keys.
function continueInReply(text) {
  const reply = one("textarea[name=body]");
  one('.modes [value="body"]').click();
  reply.value += text;
  reply.toggleAttribute("data-dirty", true);
  reply.dispatchEvent(new Event("input", { bubbles: true }));
  reply.focus();
}

function swap(region, fresh) {
  const { scrollTop } = region;
  const focused = region.contains(document.activeElement) && document.activeElement.id;
  const opened = all("details[open][id]", region).map((details) => details.id);
  const typed = all("input[id], textarea[id]", region).filter(typedIn);
  const typing = region.contains(document.activeElement) && document.activeElement.matches("input, textarea");
  region.replaceWith(fresh);
  const overtaken = typed.find((field) => field.matches("textarea") && !document.getElementById(field.id));
  if (overtaken || (typing && !document.getElementById(focused))) continueInReply(overtaken?.value ?? "");
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  for (const field of typed) document.getElementById(field.id)?.replaceWith(field);
  restoreDrafts(fresh);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  fresh.scrollTop = scrollTop;
}

async function refresh() {
  const response = await fetch(document.body.dataset.url, { redirect: "error" });
  if (!response.ok) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const thread = one("#thread");
  const atEnd = thread && thread.scrollHeight - thread.scrollTop - thread.clientHeight < 40;
  for (const fresh of all("[data-live]", page)) {
    if (shown.get(fresh.id) === fresh.outerHTML) continue;
    shown.set(fresh.id, fresh.outerHTML);
    swap(document.getElementById(fresh.id), fresh);
  }
  if (atEnd) thread.scrollTop = thread.scrollHeight;
  // A form that was begun before the change keeps its old revision, so sending it asks first.
  for (const form of all(".inbox form:has([name=revision])")) {
    if (!all("textarea, input:not([type=hidden])", form).some(typedIn)) {
      form.elements.revision.value = one("#head").dataset.revision;
    }
  }
}

async function keepLive() {
  for (;;) {
    await new Promise((wake) => setTimeout(wake, one("[data-busy]") ? 700 : 4000));
    if (document.hidden || leaving) continue;
    one("#offline").hidden = await refresh().then(() => true, () => leaving);
  }
}

if (document.body.dataset.url) {
  history.replaceState(null, "", document.body.dataset.url);
  keepLive();
}

for (const part of all("[data-load]")) {
  fetch(part.dataset.load, { redirect: "error" })
    .then((response) => (response.ok ? response.text() : Promise.reject(response)))
    .then((html) => (part.innerHTML = html), () => (part.textContent = "They could not be loaded."));
}

one("#thread")?.scrollTo(0, one("#thread").scrollHeight);
one(".decision")?.scrollIntoView({ block: "nearest" });
one(".row[aria-current]")?.scrollIntoView({ block: "center" });
// A question is open in the page as it comes, and only a script can make it modal.
one("dialog")?.close();
one("dialog")?.showModal();
if (one("#insecure")) one("#insecure").hidden = isSecureContext;

// The customer pane

function toggleCustomer(toggled) {
  sessionStorage.setItem("toggled", document.body.classList.toggle("toggled", toggled));
}
toggleCustomer(sessionStorage.getItem("toggled") === "true");
document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-toggle-customer]")) toggleCustomer();
});

// Keys. One that moves money or closes a ticket only goes to its control; Enter then does it.

function step(by) {
  const rows = all(".row");
  const next = rows[rows.findIndex((row) => row.hasAttribute("aria-current")) + by];
  (next ?? (by > 0 ? one("[rel=next]") : null))?.click();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.isComposing) return;
  if (key === "Enter" && (event.ctrlKey || event.metaKey) && target.form) {
    event.preventDefault();
    return target.form.requestSubmit(target.closest("button") ?? target.form.querySelector("button"));
  }
  if (target.matches("textarea, select, input:not([type=radio], [type=checkbox])")) {
    if (key === "Escape") target.blur();
    return;
  }
  if (event.ctrlKey || event.metaKey || event.altKey || one("dialog[open]")) return;
  if (key === "j" || key === "k") return step(key === "j" ? 1 : -1);
  const control = all("[data-key]").find((each) => each.dataset.key === key);
  if (!control) return;
  event.preventDefault();
  if (control.hasAttribute("data-press")) return control.click();
  one(`.modes [value="${control.name}"]`)?.click();
  control.focus();
  if (control.type === "number") control.select();
});
