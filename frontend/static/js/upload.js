// The corpus upload: files and folders dropped anywhere on the page, and a bar while they are sent.

import { toast } from "./site.js";

const form = document.querySelector("#upload");
const input = form.elements.file;
const list = form.querySelector(".chosen-files");
const bar = form.querySelector("progress");
const button = form.querySelector("button.primary");
const messages = document.querySelector("#toast").dataset;
const chosen = new Map();

function add(files) {
  for (const file of files) chosen.set(`${file.name} ${file.size} ${file.lastModified}`, file);
  list.replaceChildren(...Array.from(chosen, ([key, file]) => row(key, file)));
  list.hidden = chosen.size === 0;
}

function row(key, file) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const remove = make("button", { type: "button", className: "quiet small", textContent: list.dataset.remove });
  remove.addEventListener("click", () => {
    chosen.delete(key);
    add([]);
  });
  const item = make("li");
  const size = make("span", { className: "muted small", textContent: readableSize(file.size) });
  item.append(make("bdi", { textContent: file.name }), size, remove);
  return item;
}

function readableSize(bytes) {
  const [unit, value] = bytes < 1e6 ? ["kilobyte", Math.ceil(bytes / 1e3)] : ["megabyte", bytes / 1e6];
  return value.toLocaleString(undefined, { style: "unit", unit, maximumFractionDigits: 1 });
}

async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const reader = entry.createReader();
  const files = [];
  // A folder is listed in batches, until one comes back empty.
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files;
    for (const child of batch) files.push(...(await filesIn(child)));
  }
}

input.addEventListener("change", () => {
  add(input.files);
  input.value = "";
});

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  form.classList.add("dragging");
});

document.addEventListener("dragleave", () => form.classList.remove("dragging"));

document.addEventListener("drop", async (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  form.classList.remove("dragging");
  // The items can be read only until this handler first waits.
  const dropped = Array.from(event.dataTransfer.items)
    .filter((item) => item.kind === "file")
    .map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  for (const [entry, file] of dropped) add(entry?.isDirectory ? await filesIn(entry) : [file]);
  form.scrollIntoView({ block: "nearest" });
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (chosen.size === 0) return input.click();
  const body = new FormData(form);
  body.delete("file");
  for (const file of chosen.values()) body.append("file", file);

  // Unlike fetch, XMLHttpRequest reports how much has been sent.
  const request = new XMLHttpRequest();
  request.upload.addEventListener("progress", ({ loaded, total }) => (bar.value = loaded / total));
  request.addEventListener("loadend", () => {
    if (request.status === 200) return location.assign(request.responseURL);
    bar.hidden = true;
    button.disabled = false;
    toast(request.status ? refusal(request) : messages.offline);
  });
  request.open("POST", form.action);
  request.send(body);
  bar.hidden = false;
  button.disabled = true;
});

function refusal(request) {
  if (request.getResponseHeader("Content-Type")?.startsWith("text/plain")) return request.responseText;
  const page = new DOMParser().parseFromString(request.responseText, "text/html");
  return page.querySelector("main [role=alert], main p")?.textContent ?? messages.failed;
}
