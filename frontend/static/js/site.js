// What every page gets: the CSRF token for requests, error toasts, and a few data-* behaviours.

const toastBox = document.querySelector("#toast");
let toastTimer;

/** The cookie is current after signing in again in another tab; the meta tag would not be. */
export function csrfToken() {
  const cookie = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/);
  return cookie?.[1] ?? document.querySelector("meta[name=csrf-token]").content;
}

export function toast(message) {
  toastBox.textContent = message;
  toastBox.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toastBox.hidden = true), 6000);
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = csrfToken();
});

document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const explained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  toast(explained ? xhr.responseText : toastBox.dataset.failed);
});

document.addEventListener("htmx:sendError", () => toast(toastBox.dataset.offline));

// A job that ends reloads its page, which would wipe a half-filled form or cut an upload short.
let busy = false;
document.addEventListener("input", ({ target }) => (busy ||= target.form?.method === "post"));
document.addEventListener("drop", () => (busy = true));
addEventListener("beforeunload", () => (busy = true));

document.addEventListener("htmx:beforeOnLoad", (event) => {
  const job = event.target.closest(".job");
  if (!busy || !job || !event.detail.xhr.getResponseHeader("HX-Refresh")) return;
  event.preventDefault();
  job.replaceWith(job.querySelector("template").content);
});

function closeOtherMenus({ target }) {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(target)) menu.open = false;
  }
}

document.addEventListener("focusin", closeOtherMenus);

document.addEventListener("click", (event) => {
  closeOtherMenus(event);
  const question = event.target.closest("[data-confirm]")?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();

  const copier = event.target.closest("[data-copy]");
  if (copier) {
    // The clipboard API exists only on HTTPS and localhost; elsewhere the text is left selected.
    copier.parentElement.querySelector("input")?.select();
    navigator.clipboard?.writeText(copier.dataset.copy).then(() => toast(toastBox.dataset.copied));
  }
});

document.addEventListener("keydown", ({ key }) => {
  const menu = key === "Escape" && document.querySelector("details.menu[open]");
  if (!menu) return;
  menu.open = false;
  menu.querySelector("summary").focus();
});

// Arrow keys change a select at every step, so what they choose waits for Enter or for leaving it.
let stepping = false;
let waiting = null;

function submitWaiting() {
  waiting?.requestSubmit();
  waiting = null;
}

document.addEventListener("keydown", (event) => {
  if (!event.target.matches("[data-submit-on-change] select")) return;
  if (event.key === "Enter" && waiting) {
    event.preventDefault();
    submitWaiting();
  }
  stepping = true;
  setTimeout(() => (stepping = false));
});

document.addEventListener("change", ({ target }) => {
  waiting = target.closest("form[data-submit-on-change]");
  if (!stepping) submitWaiting();
});

document.addEventListener("focusout", submitWaiting);

// A refusal is about what was sent, not about what is being typed in its place.
document.addEventListener("input", ({ target }) => {
  if (!target.matches("[aria-invalid]")) return;
  target.removeAttribute("aria-invalid");
  target.closest(".field")?.querySelector(".field-error")?.remove();
});

for (const folded of document.querySelectorAll("details:has(.field-error)")) folded.open = true;
document.querySelector("main form .notice.error")?.scrollIntoView({ block: "nearest" });
document.querySelector("[aria-invalid=true]")?.focus();
