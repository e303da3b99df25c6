// The controls for one student's paper: who wrote it, its version, its files, and points by hand.

import { formatRange, formatStudent } from "./class-results.js";
import { decisions, files, getManualPoints, getPaperDecisions, getReport, getSourceDecisions, saveDecisions, updatePaperDecisions } from "./class-state.js";
import { saveFile } from "./files.js";
import { createButton, createElement, createOptions, formatNumber, parseNumber, t } from "./page.js";

const IMAGE_TYPES = { jpg: "image/jpeg", jpeg: "image/jpeg", png: "image/png", gif: "image/gif", webp: "image/webp", avif: "image/avif" };
// By file id. Reusing an element keeps the image from being decoded again on each redraw.
const images = new Map();

const findFile = (path) => files.papers.find((file) => file.path === path);

export function drawImages(paper) {
  return paper.files.map(({ path }) => {
    const [file, type] = [findFile(path), IMAGE_TYPES[path.split(".").at(-1).toLowerCase()]];
    if (!file || typeof type !== "string") return null;
    if (!images.has(file.id)) {
      const url = URL.createObjectURL(new Blob([file.blob], { type }));
      images.set(file.id, createElement("a", { href: url, target: "_blank", className: "photo" }, createElement("img", { src: url, alt: path })));
    }
    return images.get(file.id);
  });
}

function setIdentity(paths, studentId) {
  for (const path of paths) {
    if (studentId === "") delete decisions.identities[path];
    else decisions.identities[path] = studentId;
  }
  saveDecisions();
}

function drawSelect(label, value, entries, onSelect) {
  const select = createElement("select", { value, "data-key": label, onchange: () => onSelect(select.value) }, ...createOptions(entries));
  return createElement("label", { className: "field" }, label, select);
}

function drawStudentList(paper) {
  const { roster, absent } = getReport();
  const paths = paper.files.map(({ path }) => path);
  const isMatched = roster.some(({ id }) => id === paper.id);
  const getRank = ({ id }) => (paper.candidates.includes(id) ? 0 : absent.includes(id) ? 1 : 2);
  const entries = roster.toSorted((a, b) => getRank(a) - getRank(b)).map((student) => [student.id, formatStudent(student)]);
  return roster.length && drawSelect(t("paper_student"), isMatched ? paper.id : "", [["", t(isMatched ? "role_auto" : "pick_student")], ...entries],
    (studentId) => setIdentity(paths, studentId));
}

function drawVersionList(paper) {
  const { variants } = getReport();
  const { version } = getPaperDecisions(paper);
  const automaticLabel = [t("role_auto"), !version && variants.length > 1 && paper.variant].filter(Boolean).join(": ");
  const entries = variants.map((name) => [name, variants.length > 1 ? name : t("mark_anyway")]);
  return (variants.length > 1 || paper.isMisfit || version)
    && drawSelect(t("paper_version"), version, [["", automaticLabel], ...entries], (name) => updatePaperDecisions(paper, { version: name }));
}

function drawPart(paper, part) {
  const outOf = getSourceDecisions().weights[part.id]?.points ?? part.points;
  const manualPoints = getManualPoints(paper, part.id);
  const error = createElement("small", { className: "invalid", role: "alert" });
  const input = createElement("input", {
    className: "number", inputMode: "decimal", value: manualPoints === undefined ? "" : formatNumber(manualPoints),
    placeholder: part.is_manual ? "" : formatRange(part.score, part.score_max),
    "aria-label": t("points_for", { label: part.id }), "data-key": `points ${paper.id} ${part.id}`,
    oninput: () => {
      const { [part.id]: _, ...points } = getPaperDecisions(paper).points;
      const value = parseNumber(input.value);
      updatePaperDecisions(paper, { points: value <= outOf ? { ...points, [part.id]: { points: value, outOf } } : points });
    },
    onfocus: () => queueMicrotask(showValidity),  // A redraw restores the typed text after the focus.
  });
  function showValidity() {
    const isInvalid = input.value.trim() !== "" && !(parseNumber(input.value) <= outOf);
    input.setAttribute("aria-invalid", isInvalid);
    error.textContent = isInvalid ? t("points_range", { limit: formatNumber(outOf) }) : "";
  }
  const isMissing = part.score === null && manualPoints === undefined;
  return createElement("label", { className: `part${isMissing ? " missing" : ""}` },
    createElement("span", {}, t("question_label", { label: part.id })), input, createElement("span", {}, `/ ${formatNumber(outOf)}`), error);
}

function drawFile({ path }) {
  const name = path.replace(/.*\//, "");
  return createElement("li", {}, createButton(path, () => saveFile(new File([findFile(path).blob], name)), { className: "link file" }), " ",
    createButton(t("ignore_file"), () => setIdentity([path], null), { className: "link" }));
}

export function drawControls(paper) {
  return createElement("div", { className: "paper-controls" },
    createElement("h4", {}, t("points_heading")), createElement("p", { className: "help" }, t("points_help")),
    createElement("div", { className: "parts" }, ...paper.parts.map((part) => drawPart(paper, part))),
    drawStudentList(paper), drawVersionList(paper),
    createElement("h4", {}, t("paper_files")), createElement("ul", { className: "plain" }, ...paper.files.map(drawFile)));
}
