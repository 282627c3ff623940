// The list of entries: ticking rows brings up the bar of bulk actions.

document.addEventListener("change", ({ target }) => {
  const form = target.closest("#found");
  if (!form) return;
  const boxes = [...form.querySelectorAll("[name=id]")];
  if (target.matches("[data-tick-all]")) for (const box of boxes) box.checked = target.checked;
  const ticked = boxes.filter((box) => box.checked).length;
  form.querySelector(".bulk").hidden = !ticked;
  form.querySelector("[data-ticked]").textContent = ticked;
});
