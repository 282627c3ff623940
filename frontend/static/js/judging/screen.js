// The judging screen: draws the session, and turns keys and taps into its actions.

import { element, fill, isTyping, keyButton, keyOf } from "./dom.js";
import { Feed } from "./feed.js";
import { Outbox } from "./outbox.js";
import { Questions } from "./questions.js";
import { Session } from "./session.js";

const $ = (id) => document.getElementById(id);
const config = JSON.parse($("judging-config").textContent);
const { scheme, text, language, direction } = config;
const kind = await import(config.renderer);

const view = { more: false, language, direction, text, redraw: drawItem };
const outbox = new Outbox(config, onSaving);
const feed = new Feed(config, outbox, onFetched);
const session = new Session(config, feed, outbox);
let asking = null;
let drawn;

const tools = {
  s: () => session.item && commit([session.item], { action: "skip" }),
  u: () => (session.undo() ? draw(text.undone) : announce(text.nothing_to_undo)),
  c: () => session.item && openComment(),
  f: () => {
    if (!session.item) return;
    session.item.flag = !session.item.flag;
    drawNotes();
    announce(session.item.flag ? text.flagged : text.unflagged);
  },
  m: () => {
    view.more = !view.more;
    drawItem();
  },
  l: () => {
    if (!kind.row) return;
    session.setListMode(!session.sheet);
    draw();
  },
  g: () => openGuidelines(),
  h: () => $("history-link").click(),
  "?": () => $("help").showModal(),
};

/** The labels on offer for an item. There are none if its kind gathers the whole answer. */
const labelsOf = (item) => (kind.answer || !item ? [] : kind.labels?.(item, scheme.labels, text) ?? scheme.labels);

function save() {
  const answer = session.item && kind.answer(session.item, view);
  if (answer) commit([session.item], answer);
}

function choose(label) {
  if (!session.item) return;
  asking = new Questions(scheme, label, session.item, text);
  ask();
}

function ask() {
  const { current, item, label, answers } = asking;
  if (!current) return commit([item], { label: label.name, answers });
  drawDock();
  ($("asking").querySelector("input") ?? $("question")).focus();
  announce([current.prompt || current.name, ...asking.choices.map(({ key, value }) => `${key}: ${value ?? text.no_answer}`)].join(". "));
}

function reply(value) {
  asking.answer(value);
  ask();
}

function goBack() {
  if (asking.back()) return ask();
  asking = null;
  keepingFocus(drawDock);
}

function commit(items, answer) {
  asking = null;
  session.answer(items, answer);
  draw(answer.label ?? text.skipped);
  feed.refill();
}

/** A label can go on a whole sheet only if nothing more must be said of each item. */
const sweepable = (label) => !kind.answer && !new Questions(scheme, label, null, text).current?.required;

function sweep(label) {
  const fitting = session.unanswered.filter((item) => labelsOf(item).some(({ name }) => name === label.name));
  if (fitting.length && sweepable(label)) commit(fitting, { label: label.name });
}

function draw(said = "") {
  asking = null;
  view.more = false;
  keepingFocus(drawItem, drawDock, drawStatus);
  if (!session.sheet) scrollTo(0, 0);
  announce(said, session.item && kind.spoken(session.item));
}

/** If the focused control goes, a screen reader would fall back to the top of the page. */
function keepingFocus(...steps) {
  const focused = document.activeElement;
  for (const step of steps) step();
  if (!focused.checkVisibility()) $("item").focus({ preventScroll: true });
}

function drawItem() {
  const { item, sheet } = session;
  drawn = item;
  document.body.classList.toggle("listing", Boolean(sheet));
  $("item").replaceChildren(item ? (sheet ? drawSheet() : kind.draw(item, view)) : "");
  $("item").querySelector("li[aria-current]")?.scrollIntoView({ block: "nearest" });
  if (kind.labels) drawLabels(labelsOf(item));
  $("prompt").hidden = !item;
  $("finished").hidden = Boolean(item) || !feed.finished;
  $("fetching").hidden = Boolean(item) || feed.finished;
  $("tool-m").ariaPressed = String(view.more);
  $("tool-l").ariaPressed = String(Boolean(sheet));
  drawNotes();
}

function drawLabels(labels) {
  $("labels").replaceChildren(...labels.map((label) => {
    const caption = element("span", {}, element("strong", { dir: "auto" }, label.name),
      label.description && element("small", { dir: "auto" }, label.description));
    return keyButton(label.key, caption, () => choose(label));
  }));
}

function drawSheet() {
  const rows = session.sheet.map((item, place) => {
    const here = place === session.cursor;
    const buttons = labelsOf(item).map((label) => {
      const button = keyButton("", label.name, () => {
        session.cursor = place;
        drawItem();
        choose(label);
      }, "small");
      return Object.assign(button, { ariaPressed: String(item.given?.label === label.name), ariaLabel: `${item.form}: ${label.name}` });
    });
    return element("li", { className: item.given ? "answered" : "", ariaCurrent: here ? "true" : null },
      here && view.more ? kind.draw(item, view) : kind.row(item, view),
      element("div", { className: "row end" }, buttons));
  });
  return element("ol", { className: "sheet" }, rows);
}

function drawNotes() {
  const { flag, comment, previous, suggestion } = session.item ?? {};
  const badge = (tone, words) => element("span", { className: `badge ${tone}`, dir: "auto" }, words);
  $("notes").replaceChildren(...[
    previous && badge("info", fill(text.earlier, { label: previous.label ?? text.skipped })),
    flag && badge("warning", text.flagged),
    comment && badge("", comment),
    suggestion != null && badge("", fill(text.suggestion, { n: Math.round(100 * suggestion) })),
  ].filter(Boolean));
  $("tool-f").ariaPressed = String(Boolean(flag));
}

function drawDock() {
  const last = session.steps.at(-1);
  $("labels").hidden = Boolean(asking) || !session.item;
  $("sweep").hidden = $("labels").hidden || !session.sheet;
  $("tools").inert = $("item").inert = Boolean(asking && session.sheet);
  $("tools").hidden = Boolean(asking);
  $("asking").replaceChildren(...(asking?.draw(reply, goBack) ?? []));
  $("tool-u").disabled = !last;
  for (const key of "smcfl") $("tools").querySelector(`[data-tool=${key}]`).disabled = !session.item;
  const what = last && (last.length > 1 ? fill(text.several, { n: last.length }) : last[0].form);
  $("last").replaceChildren(...(last ? [element("bdi", {}, what), " → ", element("strong", { dir: "auto" }, last[0].given.label ?? text.skipped)] : []));
}

function drawStatus() {
  const { done, left } = feed.progress;
  const { state, waiting, refused } = outbox;
  Object.assign($("progress"), { max: done + left || 1, value: done });
  $("count").textContent = fill(text.count, { done: done.toLocaleString(), total: (done + left).toLocaleString() });
  $("saving").dataset.state = state;
  $("saving").textContent = fill(text[state], { n: waiting.length });
  $("signed-out").hidden = state !== "signed-out";
  $("problem").textContent = outbox.problem ?? "";
  $("offline").hidden = state !== "offline";
  $("refused").hidden = !refused.length;
  $("refusals").replaceChildren(...refused.map(({ title, judgement, refusal }) =>
    element("li", {}, `${title} (${judgement.label ?? judgement.action}): ${refusal}`)));
  $("new-guidelines").hidden = feed.guidelineVersion <= session.guidelineVersion;
}

/** `studied` is read in the voice of the project's language. */
function announce(words, studied) {
  $("spoken").replaceChildren(element("span", {}, words, words && studied && ". ", studied && element("span", { lang: language }, studied)));
}

function onSaving() {
  drawStatus();
  if (outbox.state === "saved") feed.refill();
}

function onFetched() {
  if (drawn) return drawStatus();
  if (session.sheet) session.setListMode(true);
  draw(feed.finished ? text.finished : "");
}

function openComment() {
  $("comment").value = session.item.comment ?? "";
  $("commenting").showModal();
}

async function openGuidelines() {
  $("guidelines").showModal();
  if (feed.guidelineVersion <= session.guidelineVersion) return;
  const response = await fetch(config.guidelines, { headers: { "HX-Request": "true" } });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.getElementById("guideline-text");
  if (!fresh) return;
  $("guideline-text").replaceWith(fresh);
  session.guidelineVersion = Number(fresh.dataset.version);
  drawStatus();
}

function onKey(event) {
  const open = document.querySelector("dialog[open]");
  if (event.isComposing || event.altKey) return false;
  if (asking && event.key === "Escape") return goBack(), true;
  if (isTyping(event)) return false;
  if (event.ctrlKey || event.metaKey) return event.key === "z" && !open && (tools.u(), true);
  const key = keyOf(event, (typed) => scheme.labels.some((label) => label.key === typed));
  if (open) return { guidelines: "g", help: "?" }[open.id] === key && (open.close(), true);
  if (session.sheet && !asking && ["arrowdown", "arrowup"].includes(key)) {
    session.move(key === "arrowdown" ? 1 : -1);
    return draw(session.item?.given && fill(text.earlier, { label: session.item.given.label ?? text.skipped })), true;
  }
  if (!asking && session.item && kind.onKey?.(event, session.item, view)) return true;
  // A key held down must not answer items that nobody has read.
  const action = !event.repeat && actionFor(key, event);
  return action && (action(), true);
}

function actionFor(key, event) {
  if (asking) {
    const choice = asking.choices.find((each) => each.key === key);
    return choice ? () => reply(choice.value) : { u: goBack, g: tools.g, m: tools.m }[key];
  }
  if (kind.answer && key === "enter") return !event.target.matches("a, button") && save;
  const label = labelsOf(session.item).find((each) => each.key === key);
  // On layouts where digits need Shift, the digit itself arrives, and means one item.
  const whole = session.sheet && event.shiftKey && !/\d/.test(event.key);
  return label ? () => (whole ? sweep(label) : choose(label)) : tools[key];
}

if (kind.answer) {
  $("labels").append(keyButton("Enter", element("strong", {}, text.save), save));
  // A clicked button must not keep the focus, or Space and Enter would press it again.
  document.querySelector(".dock").onmousedown = (event) => event.preventDefault();
} else drawLabels(scheme.labels);
$("sweep").append(...scheme.labels.filter(sweepable).map((label) =>
  keyButton(label.key && `Shift+${label.key}`, label.name, () => sweep(label), "small")));
for (const button of document.querySelectorAll("[data-tool]")) button.onclick = tools[button.dataset.tool];
$("dismiss").onclick = () => outbox.dismissRefused();
$("comment").oninput = () => {
  session.item.comment = $("comment").value.trim();
  drawNotes();
};
$("comment").onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  $("commenting").close();
};
addEventListener("keydown", (event) => onKey(event) && event.preventDefault());

if (config.revising) history.replaceState(null, "", location.pathname);
if (outbox.waiting.length) outbox.state = "saving";
draw();
outbox.send();
