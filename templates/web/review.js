// The review screen: one paper at a time, with a keystroke for each decision.

import { createStatusBadge, drawResults, formatRange, formatStudent, needsReview } from "./class-results.js";
import { decisions, getReport, onClassChange, saveDecisions } from "./class-state.js";
import { $, createButton, createElement, formatNumber, isTextField, redraw, t } from "./page.js";
import { describeAssignment, drawLine, listOpenLines, listTasks } from "./review-lines.js";
import { drawControls, drawImages } from "./review-paper.js";
import { saveState, state } from "./state.js";

let activeText = null;
let isButtonPressed = false;
let isRedrawDeferred = false;

// The selected paper is stored as the path of one of its files, since its id may change.
function getSelectedPaper() {
  const papers = getReport()?.papers ?? [];
  const paper = papers.find(({ files }) => files.some(({ path }) => path === state.reviewedPath)) ?? papers.find(needsReview) ?? papers[0];
  state.reviewedPath = paper?.files[0].path ?? state.reviewedPath;
  return paper;
}

function getActiveLine(paper) {
  const lines = listOpenLines(paper);
  return lines.find(({ text }) => text === activeText) ?? lines[0];
}

function selectPaper(paper, text = null) {
  [state.reviewedPath, activeText] = [paper.files[0].path, text];
  saveState();
  drawReview();
  const item = $("students").querySelector('[aria-current="true"]');
  const overflow = item.offsetTop + item.offsetHeight - $("students").clientHeight;
  $("students").scrollTop = Math.max(overflow, Math.min($("students").scrollTop, item.offsetTop));
  ($("paper-view").querySelector(".line.active") ?? $("paper-view").firstChild).scrollIntoView({ block: "nearest" });
}

function moveSelection(step) {
  const { papers } = getReport();
  const [selectedPaper, isFiltered] = [getSelectedPaper(), $("only-open").checked];
  const listedPapers = papers.filter((paper) => !isFiltered || needsReview(paper) || paper === selectedPaper);
  selectPaper(listedPapers.at((listedPapers.indexOf(selectedPaper) + step) % listedPapers.length));
}

// Records `name` for every line with the text of `line`, then moves to the next unread line in the class.
function decideLine(line, name) {
  const { papers } = getReport();
  const paper = getSelectedPaper();
  const index = papers.indexOf(paper);
  decisions.assignments = [...decisions.assignments.filter(([text]) => text !== line.text), [line.text, name]];
  // A name that was typed may be rejected, so its paper stays in view.
  const isTyped = name !== null && !line.candidates?.includes(name);
  const nextPaper = (!isTyped && [...papers.slice(index), ...papers.slice(0, index)].find((other) => listOpenLines(other).length)) || paper;
  saveDecisions(nextPaper.id);
  $("review").focus({ preventScroll: true });
  selectPaper(nextPaper);
}

function undoAssignment(assignment) {
  if (!assignment) return;
  const [text] = assignment;
  const hasLine = (paper) => listTasks(paper).some(({ lines }) => lines.some((line) => line.text === text));
  const paper = [getSelectedPaper(), ...getReport().papers].find(hasLine) ?? getSelectedPaper();
  decisions.assignments = decisions.assignments.filter((other) => other !== assignment);
  saveDecisions(paper.id);
  selectPaper(paper, text);
}

function drawTask(paper, task, activeLine) {
  const actions = { activeLine, decideLine, activateLine: ({ text }) => selectPaper(paper, text) };
  const missingSteps = task.missingSteps;
  const heading = `${t("question_label", { label: task.part_ids.join(", ") })} · ${task.algorithm ?? t("theory_part")}`;
  const hasActiveLine = task.lines.includes(activeLine);
  const emptyNote = createElement("p", { className: "help" }, t("no_answer_text"));
  return createElement("section", {}, paper.parts.length > 1 && createElement("h4", {}, heading),
    task.lines.length ? createElement("ol", { className: "plain" }, ...task.lines.map((line) => drawLine(paper, line, actions)))
      : task.text ? createElement("p", { className: "written theory" }, task.text) : emptyNote,
    hasActiveLine && createElement("datalist", { id: "missing-steps" }, ...missingSteps.map((value) => createElement("option", { value }))),
    missingSteps.length && createElement("p", { className: "help" }, t("missing_steps", { count: missingSteps.length, names: missingSteps.slice(0, 6).join("; ") + (missingSteps[6] ? "; …" : "") })));
}

function drawPaper(paper) {
  const activeLine = getActiveLine(paper);
  const images = drawImages(paper).filter(Boolean);
  const tasks = listTasks(paper).filter((task) => !images.length || task.lines.length || task.text);
  redraw($("paper-view"),
    createElement("div", { className: "paper-heading" }, createElement("h3", {}, formatStudent(paper)),
      createElement("span", { className: "total" }, `${formatRange(paper.score, paper.score_max)} / ${formatNumber(paper.out_of)}`), createStatusBadge(paper),
      createElement("span", { className: "row" }, createButton(t("previous_paper"), () => moveSelection(-1), { "data-key": "previous" }),
        createButton(t("next_paper"), () => moveSelection(1), { "data-key": "next" }))),
    ...paper.remarks.map((remark) => createElement("p", { className: "notice" }, remark)),
    createElement("div", { className: "paper-body" },
      createElement("div", { className: "paper-text" }, ...tasks.map((task) => drawTask(paper, task, activeLine)), ...images), drawControls(paper)));
}

function drawReview() {
  if (state.tab !== "mark") return;
  const paper = getSelectedPaper();
  drawResults(paper, selectPaper);
  $("review").hidden = !paper;
  if (!paper) return;
  drawPaper(paper);
  const openTexts = new Set(getReport().papers.flatMap(listOpenLines).map(({ text }) => text));
  $("unread-count").textContent = openTexts.size ? t("open_line_count", { count: openTexts.size }) : t("none_unread");
  $("assignments").hidden = !decisions.assignments.length;
  $("assignments").firstElementChild.textContent = t("your_decisions", { count: decisions.assignments.length });
  redraw($("assignments").lastElementChild, ...decisions.assignments.toReversed().map((assignment) => createElement("li", {},
    createElement("span", { className: "written" }, assignment[0]), ` — ${describeAssignment(assignment[1])} `,
    createButton(t("undo"), () => undoAssignment(assignment), { className: "link" }))));
}

document.addEventListener("keydown", (event) => {
  const paper = state.tab === "mark" && getSelectedPaper();
  if (!paper || isTextField(event.target) || $("confirm").open || event.ctrlKey || event.metaKey || event.altKey) return;
  const line = getActiveLine(paper);
  const name = event.key === "0" ? null : line?.candidates?.[event.key - 1];
  const action = { j: () => moveSelection(1), k: () => moveSelection(-1), z: () => undoAssignment(decisions.assignments.at(-1)) }[event.key.toLowerCase()];
  // A line that is off the screen is shown first, and a held key decides only once.
  const { top, bottom } = $("paper-view").querySelector(".line.active")?.getBoundingClientRect() ?? {};
  if (action) action();
  else if (!line || name === undefined || event.repeat) return;
  else if (bottom < 0 || top > innerHeight) selectPaper(paper, line.text);
  else decideLine(line, name);
  event.preventDefault();
});
$("only-open").addEventListener("change", drawReview);
// Replacing a pressed button would cancel its click, so marks that arrive then are drawn after its release.
$("review").addEventListener("pointerdown", (event) => {
  isButtonPressed = event.button === 0 && Boolean(event.target.closest("button"));
});
for (const type of ["pointerup", "pointercancel"]) {
  document.addEventListener(type, () => isButtonPressed && setTimeout(() => {
    isButtonPressed = false;
    if (isRedrawDeferred) drawReview();
  }));
}
onClassChange(() => {
  isRedrawDeferred = isButtonPressed;
  if (!isRedrawDeferred) drawReview();
});
