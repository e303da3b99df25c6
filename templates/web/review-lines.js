// A paper's lines beside their verdicts, and the decisions on those that were not read.

import { decisions, getReport } from "./class-state.js";
import { createButton, createElement, createEnterHandler, t } from "./page.js";

const VERDICT_SYMBOLS = { right: "✓", follows: "✓", wrong: "✗", unread: "?" };

export const listTasks = (paper) => paper.questions ?? (paper.lines ? [paper] : []);
const findAssignment = (text) => decisions.assignments.find(([assignedText]) => assignedText === text);

// Returns whether the teacher has decided on `line` since `paper` was marked.
function isAwaitingMarks(paper, line) {
  const assignment = findAssignment(line.text);
  return Boolean(assignment) && !(Object.hasOwn(paper.assignments, line.text) && paper.assignments[line.text] === assignment[1]);
}

export const listOpenLines = (paper) =>
  listTasks(paper).flatMap(({ lines }) => lines).filter((line) => line.verdict === "unread" && !isAwaitingMarks(paper, line));

export const describeAssignment = (name) => (name === null ? t("line_ignored") : t("line_assigned", { name }));

function drawChoices(line, decideLine) {
  const { papers, rejections } = getReport();
  const count = papers.filter((paper) => listOpenLines(paper).some(({ text }) => text === line.text)).length;
  const createChoice = (key, label, name) =>
    createButton([createElement("kbd", {}, String(key)), label], () => decideLine(line, name), { "data-key": `choice ${key}`, "aria-keyshortcuts": key });
  const input = createElement("input", {
    placeholder: t("own_reading"), spellcheck: false, autocapitalize: "off", "aria-label": t("own_reading"), "data-key": `reading ${line.text}`,
    onkeydown: createEnterHandler(() => applyButton.click()),
  });
  input.setAttribute("list", "missing-steps");
  const applyButton = createButton(t("apply_reading"), () => input.value.trim() && decideLine(line, input.value.trim()));
  return createElement("div", { className: "choices" },
    Object.hasOwn(rejections, line.text) && createElement("p", { className: "error", role: "alert" }, rejections[line.text]),
    createElement("div", { className: "row" }, ...(line.candidates ?? []).map((name, index) => createChoice(index + 1, name, name)), createChoice(0, t("ignore_line"), null)),
    createElement("div", { className: "row" }, input, applyButton),
    count > 1 && createElement("p", { className: "help" }, t("same_wording", { count })));
}

function listDetails(line) {
  if (line.verdict === "unread") return [line.reason];
  const assignment = findAssignment(line.text);
  return [
    line.verdict === "follows" && t("follows_names", { names: line.follows?.join(", ") }),
    line.verdict === "wrong" && line.expected && t("expected_value", { value: line.expected }),
    line.verdict === "wrong" && line.causes?.[0].text,
    assignment && describeAssignment(assignment[1]),
  ];
}

// Returns the list item of `line` in `paper`. The `activeLine` shows its choices.
export function drawLine(paper, line, { activeLine, activateLine, decideLine }) {
  const isAwaiting = isAwaitingMarks(paper, line);
  const isOpen = line.verdict === "unread" && !isAwaiting;
  const verdict = isAwaiting ? "awaiting" : line.verdict;
  const details = isAwaiting ? [describeAssignment(findAssignment(line.text)[1])] : listDetails(line);
  const label = verdict in VERDICT_SYMBOLS && `${VERDICT_SYMBOLS[verdict]} ${t(`verdict_${verdict}`)}`;
  return createElement("li", { className: `line ${verdict}${line === activeLine ? " active" : ""}` },
    createElement("span", { className: "line-number" }, String(line.line)),
    createElement("span", { className: "written" }, line.text),
    createElement("span", { className: "verdict" }, label && createElement("strong", {}, label),
      !isAwaiting && line.name && !line.text.startsWith(line.name) && createElement("span", { className: "step-name" }, ` ${line.name}`),
      ...details.map((text) => text && createElement("small", {}, text)),
      isOpen && line !== activeLine && createButton(t("decide_line"), () => activateLine(line), { className: "link" })),
    line === activeLine && drawChoices(line, decideLine));
}
