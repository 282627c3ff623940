// A run's table: arrow keys that move the evidence along, and ticks that outlast paging and filters.

const rows = document.querySelector("#rows");
const panel = document.querySelector("#panel");
const tally = document.querySelector("#ticked");
const ticked = new Set(JSON.parse(sessionStorage.getItem(location.pathname)));

function showTicks() {
  const elsewhere = new Set(ticked);
  for (const box of rows.querySelectorAll("[name=candidate]")) box.checked = elsewhere.delete(box.value);
  const input = (value) => Object.assign(document.createElement("input"), { type: "hidden", name: "candidate", value });
  tally.lastElementChild.replaceChildren(...Array.from(elsewhere, input));
  tally.querySelector("strong").textContent = ticked.size;
  tally.hidden = !ticked.size;
  sessionStorage.setItem(location.pathname, JSON.stringify([...ticked]));
}

rows.addEventListener("change", ({ target }) => {
  if (target.checked) ticked.add(target.value);
  else ticked.delete(target.value);
  showTicks();
});

tally.querySelector("button").addEventListener("click", () => {
  ticked.clear();
  showTicks();
});

rows.addEventListener("htmx:afterSwap", showTicks);
showTicks();

rows.addEventListener("click", ({ target }) => {
  if (!target.matches(".expression")) return;
  rows.querySelector("[aria-current]")?.removeAttribute("aria-current");
  target.setAttribute("aria-current", "true");
});

rows.addEventListener("keydown", (event) => {
  const row = event.target.closest("tbody tr");
  const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[event.key];
  if (!next) return;
  event.preventDefault();
  next.querySelector(event.target.matches("input") ? "input" : ".expression").focus();
  next.querySelector(".expression").click();
});

panel.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-close]")) return;
  const current = rows.querySelector("[aria-current]");
  current.removeAttribute("aria-current");
  current.focus();
});
