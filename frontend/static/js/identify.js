// Pointing at one word of an expression lights up its other words.

function light({ target }) {
  const source = target.closest("[data-in]") ?? target.querySelector?.(":scope > mark[data-in]");
  for (const mark of document.querySelectorAll("mark.lit")) mark.classList.remove("lit");
  if (!source || target.matches("p")) return;
  const [number] = source.dataset.in.split(" ");
  for (const mark of source.closest("li").querySelectorAll(`mark[data-in~="${number}"]`)) {
    mark.classList.add("lit");
  }
}

for (const type of ["mouseover", "focusin"]) {
  document.querySelector(".identified")?.addEventListener(type, light);
}
