// Writes CQL from the word-by-word form, and loads saved patterns into the editor.

const editor = document.querySelector("#id_patterns");
const slots = document.querySelector("#slots");

function show(pattern) {
  editor.value = pattern;
  editor.dispatchEvent(new Event("input", { bubbles: true }));
}

function slotToCql(slot) {
  const part = (name) => slot.querySelector(`[data-part=${name}]`);
  const [tag, repeat] = [part("tag").value, part("repeat").value];
  part("lemmas").disabled = tag === "gap";
  if (tag === "gap") return `[]${repeat}`;

  const lemmas = part("lemmas").value.split(/[,\s]+/).filter(Boolean);
  const literal = (word) => word.replace(/[\\"^$.*+?()[\]{}|]/g, "\\$&");
  const tests = [];
  if (tag) tests.push(`upos="${tag}"`);
  if (lemmas.length) tests.push(`lemma="${lemmas.map(literal).join("|")}"%c`);
  return `[${tests.join(" & ") || 'word=".*"'}]${repeat}`;
}

function rebuild() {
  show([...slots.children].map(slotToCql).join(" "));
}

if (editor) {
  slots.addEventListener("input", rebuild);
  slots.addEventListener("click", ({ target }) => {
    if (target.dataset.part !== "remove") return;
    target.closest("li").remove();
    document.querySelector("#add-slot").focus();
    rebuild();
  });
  document.querySelector("#add-slot").addEventListener("click", () => {
    slots.append(document.querySelector("#slot").content.cloneNode(true));
    slots.lastElementChild.querySelector("select").focus();
    rebuild();
  });
  document.querySelector("#saved").addEventListener("click", ({ target }) => {
    if (target.dataset.pattern) show(target.dataset.pattern);
  });
}

// Enter in the name of a pattern saves it, and does not start a run.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.target.name !== "pattern_name") return;
  event.preventDefault();
  event.target.nextElementSibling.click();
});
