// The class's summary, its list of students, its commonest mistakes, and the downloads.

import { buildRequest, getReport, isReportCurrent, listUploads, requireCurrentReport } from "./class-state.js";
import { saveFile } from "./files.js";
import { $, createButton, createElement, formatNumber, redraw, t } from "./page.js";
import { fetchDownload, runJob } from "./requests.js";
import { persistInput, state } from "./state.js";

export const formatStudent = ({ id, number, name }) => `${number} ${name}`.trim() || id;
export const formatRange = (minimum, maximum) => (minimum === null ? "–" : [...new Set([minimum, maximum])].map(formatNumber).join("–"));
export const needsReview = (paper) => paper.status !== "final" || paper.unread > 0 || paper.remarks.length > 0;

export function createStatusBadge(paper) {
  const status = paper.status === "final" && paper.remarks.length ? "remarked" : paper.status;
  const key = { provisional: "provisional", manual: "mark_by_hand", unmarked: "unmarked" }[status] ?? `badge_${status}`;
  return createElement("span", { className: `badge ${status}` }, t(key));
}

function drawSummary({ papers, absent, out_of: outOf }) {
  const scores = papers.filter(({ status }) => status === "final").map(({ score }) => score);
  const mean = scores.reduce((total, score) => total + score, 0) / scores.length;
  const openCount = papers.length - scores.length;
  const createFigure = (value, key) => createElement("div", {}, createElement("dt", {}, t(key)), createElement("dd", {}, String(value)));
  redraw($("class-summary"), createFigure(papers.length, "submitted_count"), createFigure(openCount, "open_count"),
    absent.length && createFigure(absent.length, "absent_count"), scores.length && createFigure(`${formatNumber(mean)}/${formatNumber(outOf)}`, "final_mean"));
  $("open-note").textContent = openCount ? t("open_note", { count: openCount }) : "";
}

function drawStudents({ papers, roster, absent }, selectedPaper, selectPaper) {
  const names = papers.map(formatStudent);
  const drawPaper = (paper) => {
    const name = formatStudent(paper);
    const isRepeated = names.indexOf(name) !== names.lastIndexOf(name);
    const content = [
      createElement("span", { className: "name" }, name, isRepeated && createElement("small", {}, paper.paper)),
      createElement("span", { className: "score" }, formatRange(paper.score, paper.score_max)), createStatusBadge(paper),
    ];
    return createElement("li", {}, createButton(content, () => selectPaper(paper), { className: "student", "aria-current": paper === selectedPaper, "data-key": paper.id }));
  };
  const drawAbsentee = (student) => createElement("li", { className: "student" },
    createElement("span", { className: "name" }, formatStudent(student)), createElement("span", { className: "badge" }, t("badge_absent")));
  const isListed = (paper) => !$("only-open").checked || needsReview(paper) || paper === selectedPaper;
  const absentees = $("only-open").checked ? [] : roster.filter(({ id }) => absent.includes(id));
  const { scrollTop } = $("students");
  redraw($("students"), ...papers.filter(isListed).map(drawPaper), ...absentees.map(drawAbsentee));
  $("students").scrollTop = scrollTop;
}

export function drawResults(selectedPaper, selectPaper) {
  const report = getReport();
  $("class-results").hidden = !report;
  if (!report) return;
  $("class-results").classList.toggle("outdated", !isReportCurrent());
  $("class-download-error").replaceChildren();
  drawSummary(report);
  drawStudents(report, selectedPaper, selectPaper);
  $("commonest").hidden = !report.commonest.length;
  $("commonest-rows").replaceChildren(...report.commonest.map(({ papers, mistake, example }) =>
    createElement("tr", {}, ...[String(papers), mistake, example].map((text) => createElement("td", {}, text)))));
}

["feedback-format", "only-open"].forEach(persistInput);
for (const button of document.querySelectorAll("[data-output]")) {
  button.onclick = () => runJob(button, $("class-download-error"), async () => {
    const { output } = button.dataset;
    await requireCurrentReport();
    const request = { ...buildRequest(), output, feedbackFormat: $("feedback-format").value, decimalComma: state.options.shared?.decimal_comma === true };
    saveFile(await fetchDownload("class", request, t(output === "feedback" ? "feedback_stem" : "marks_stem"), { files: listUploads() }));
  });
}
