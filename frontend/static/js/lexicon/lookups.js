// What the editor looks up while someone types: entries to relate, and equivalents.

const PAUSE_MS = 150;
let timer;
let latest = 0;

/** Calls `show` with an API list, after a pause, unless something newer has been typed. */
function lookUp(address, query, show) {
  const number = ++latest;
  clearTimeout(timer);
  timer = setTimeout(async () => {
    const response = await fetch(`${address}?${new URLSearchParams(query)}`).catch(() => null);
    const results = response?.ok ? (await response.json()).results : [];
    if (number === latest) show(results);
  }, PAUSE_MS);
}

export function offerEntries(form, q, choose) {
  lookUp(`${form.dataset.api}entries/`, { q, limit: 8 }, (entries) => {
    const others = q.trim() ? entries.filter(({ id }) => id !== form.dataset.id) : [];
    const buttons = others.map((entry) => {
      const title = entry.senses[0]?.definition ?? "";
      const properties = { type: "button", className: "small", textContent: entry.headword, title };
      return Object.assign(document.createElement("button"), properties, { onclick: () => choose(entry) });
    });
    form.querySelector("#relatable").replaceChildren(...buttons);
  });
}

export function offerEquivalents(form, language, q) {
  if (!language || !q.trim()) return;
  lookUp(`${form.dataset.api}equivalents/`, { language, q }, (forms) => {
    document.querySelector("#equivalents").replaceChildren(...forms.map((text) => new Option(text)));
  });
}
