// Blanks to fill in, marked one at a time.

import { replaceTable } from "./history.js";
import { $, confirmAction, createButton, createElement, createEnterHandler, showArticle, t } from "./page.js";
import { showCurrentRows, showStatement } from "./practice-rows.js";
import { getSession, onSessionChange } from "./practice-session.js";
import { fetchJson, runJob, showError } from "./requests.js";
import { buildProblem, getProblemKey, onChange, state } from "./state.js";
import { onTabShow } from "./tabs.js";

const DEBOUNCE_MS = 400;
let session = null;
let timer;
// The open blanks by name. Their elements are reused, so that a reply never interrupts typing.
let blankViews = new Map();
let activeName = null;
let blankCount = 0;

function createBlankView({ name, task, form }) {
  const [id, owner] = [`blank-${blankCount++}`, session];
  const input = createElement("input", {
    id, autocomplete: "off", autocapitalize: "off", spellcheck: false, enterKeyHint: "go", "aria-describedby": `${id}-task ${id}-form ${id}-hint`,
    oninput: () => {
      owner.progress.drafts[name] = input.value;
      owner.save();
    },
    onkeydown: createEnterHandler(() => checkButton.click()),
  });
  const checkButton = createButton(t("check"), () => (input.value.trim() ? owner.submit({ name, answer: input.value }) : input.focus()));
  const revealButton = createButton(t("reveal"), () => owner.submit({ name, reveal: true }));
  const location = createElement("p", { className: "location" });
  const hint = createElement("p", { id: `${id}-hint`, className: "error", role: "alert" });
  const element = createElement("div", { className: "blank" }, location,
    createElement("p", { id: `${id}-task`, className: "task" }, task),
    createElement("div", { className: "row" }, createElement("label", { htmlFor: id }, name ? `${name} =` : t("a_rule")), input, checkButton, revealButton),
    createElement("p", { id: `${id}-form`, className: "help" }, form), hint);
  element.addEventListener("focusin", () => activateBlank(name));
  return { element, input, checkButton, revealButton, location, hint };
}

function updateBlankView({ input, checkButton, revealButton, location, hint }, blank, previousBlank) {
  const { drafts, hints } = session.progress;
  const failure = session.failures.get(blank.name);
  if (input.value !== (drafts[blank.name] ?? "")) input.value = drafts[blank.name] ?? "";
  input.setAttribute("aria-invalid", blank.name in hints);
  checkButton.setAttribute("aria-busy", session.pendingNames.has(blank.name));
  revealButton.hidden = !(blank.name in hints);
  location.textContent = blank.location === previousBlank?.location ? "" : blank.location;
  if (failure) showError(hint, failure.reply, failure.retry);
  else if (hint.textContent !== (hints[blank.name] ?? "")) hint.textContent = hints[blank.name] ?? "";
}

function activateBlank(name) {
  activeName = name;
  for (const [otherName, { element }] of blankViews) element.classList.toggle("active", otherName === name);
  showCurrentRows(session.view.blanks.find((blank) => blank.name === name));
}

function drawBlanks(blanks) {
  const hadFocus = $("blanks").contains(document.activeElement);
  const oldViews = blankViews;
  blankViews = new Map(blanks.map((blank) => [blank.name, oldViews.get(blank.name) ?? createBlankView(blank)]));
  for (const [name, { element }] of oldViews) if (!blankViews.has(name)) element.remove();
  blanks.forEach((blank, index) => {
    const view = blankViews.get(blank.name);
    updateBlankView(view, blank, blanks[index - 1]);
    if ($("blanks").children[index] !== view.element) $("blanks").insertBefore(view.element, $("blanks").children[index] ?? null);
  });
  if (blanks.length) activateBlank(blankViews.has(activeName) ? activeName : blanks[0].name);
  if (hadFocus && !document.activeElement.matches("#blanks :not([hidden])")) (blankViews.get(activeName)?.input ?? $("finish")).focus();
}

function drawCompletedLine({ line, isShown, working }) {
  const item = createElement("li", { className: isShown ? "shown" : "" }, line);
  if (working) showArticle(item.appendChild(createElement("div")), working);
  return item;
}

function drawPractice() {
  const { progress, view } = session;
  const failure = session.failures.get(null);
  $("practice").hidden = !view || Boolean(failure);
  // The solution's own error, above the tabs, covers a problem that can't be solved.
  if (failure) return showError($("practise-error"), failure.reply, failure.retry);
  $("practise-error").replaceChildren();
  if (!view) return;
  const { done } = progress;
  const [count, total] = [done.length, done.length + view.left];
  if ($("done").children.length !== count) {
    $("done").replaceChildren(...done.map(drawCompletedLine));
    $("done").scrollTop = $("done").scrollHeight;
  }
  $("progress").textContent = total ? t("progress", { count, total }) : t("nothing_asked");
  Object.assign($("progress-bar"), { max: total || 1, value: count });
  $("restart").hidden = !count;
  $("finish").hidden = !count || view.left > 0;
  $("finish-summary").textContent = t("finished", { alone: done.filter(({ isShown }) => !isShown).length, count });
  $("current-rows").hidden = !view.blanks.length;
  showStatement(view.statement);
  drawBlanks(view.blanks);
  if (!count) $("paper").placeholder = view.blanks.slice(0, 3).map(({ name }) => (name ? `${name} = …` : t("rule_pattern"))).join("\n");
}

function refreshPractice(delay = 0) {
  clearTimeout(timer);
  if (state.tab !== "practise" || !state.rows) return;
  if (session !== getSession()) {
    [session, blankViews, activeName] = [getSession(), new Map(), null];
    for (const id of ["blanks", "done"]) $(id).replaceChildren();
    session.notify();
  }
  timer = setTimeout(() => session.refresh(), delay);
}

async function loadFreshExercise() {
  const problem = buildProblem();
  const newTable = await fetchJson("fresh", { problem, seed: Math.floor(Math.random() * 1e9) });
  if (getProblemKey(problem) !== getProblemKey(buildProblem())) return;  // The user has moved on.
  // The new rows have a header and decimal points, and keep each column's role and declared type.
  const selectUsed = (byName = {}) => Object.fromEntries(Object.entries(byName).filter(([name]) => newTable.rows[0].includes(name)));
  const { header, decimal, keep_case } = state.reading;
  const reading = { ...(header && { header }), ...(decimal && { decimal: "point" }), ...(keep_case !== undefined && { keep_case }) };
  replaceTable({ ...newTable, reading, roles: selectUsed(state.roles), metadata: { declared: selectUsed(state.metadata.declared) } });
}

for (const id of ["fresh", "finish-fresh"]) $(id).onclick = () => runJob($(id), $("fresh-error"), loadFreshExercise);
$("restart").onclick = async () => {
  if (!await confirmAction(t("confirm_restart", { count: session.progress.done.length }), t("restart"))) return;
  session.update({ done: [], drafts: {}, hints: {} });
  session.refresh();
};
onSessionChange((changedSession) => changedSession === session && drawPractice());
onTabShow(() => refreshPractice());
onChange((isNew) => {
  $("fresh-error").replaceChildren();
  refreshPractice(isNew ? 0 : DEBOUNCE_MS);
});
