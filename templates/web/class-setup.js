// What a class is marked against, its papers, its roster and the weights.

import { clearClass, decisions, files, getReport, getSourceDecisions, onClassChange, saveDecisions, saveFiles, scheduleMarking } from "./class-state.js";
import { copyFile, createFileChip, expandFile, onDrop, onPick } from "./files.js";
import { $, confirmAction, createButton, createElement, formatNumber, parseNumber, redraw, t } from "./page.js";
import { createJobQueue, fetchFiles } from "./requests.js";
import { buildProblem, getProblemKey, onChange, state } from "./state.js";
import { onTabShow } from "./tabs.js";

const queueJob = createJobQueue();

// Returns `file` with an id from its path and content (32-bit FNV-1a). SubtleCrypto is missing on plain http.
async function identifyFile(file) {
  const hash = new Uint8Array(await file.blob.arrayBuffer()).reduce((value, byte) => Math.imul(value ^ byte, 16777619), 0x811c9dc5);
  return { ...file, id: `${file.path} ${file.blob.size} ${hash}` };
}

async function openSet(file) {
  const { files: [reducedSet], ...description } = await fetchFiles("class/set", {}, { files: [{ field: "set", ...file }] });
  files.set = { ...await identifyFile(reducedSet), ...description, name: file.path };
  await saveFiles();
}

// Adds `file` unless the same one is there. Another of the same name gets a numbered path, as in the engine.
async function addPaper(file) {
  const paper = await identifyFile(file);
  if (files.papers.some(({ id }) => id === paper.id)) return;
  for (let number = 2; files.papers.some(({ path }) => path === paper.path); number++) paper.path = `(${number})/${file.path}`;
  files.papers.push(paper);
}

function addPapers(droppedFiles) {
  $("papers-warning").replaceChildren();
  const remainingFiles = [...droppedFiles];
  queueJob($("drop"), $("papers-error"), async () => {
    const failures = [];
    // Later edits on the page must not change these marks.
    if (!files.papers.length) files.problem = buildProblem();
    for (const droppedFile of [...remainingFiles]) {
      try {
        const file = await copyFile(droppedFile);
        const { files: members, warnings, isSet } = await expandFile(file);
        if (isSet) await openSet(file);
        else for (const member of members) await addPaper(member);
        $("papers-warning").append(...warnings.map((warning) => `${warning} `));
        remainingFiles.splice(remainingFiles.indexOf(droppedFile), 1);
      } catch (reply) {
        failures.push(reply);
      }
    }
    await saveFiles();
    if (failures.length) throw { error: [...new Set(failures.map(({ error }) => error))].join(" "), canRetry: failures.some(({ canRetry }) => canRetry) };
  });
}

function replaceFiles(fields) {
  Object.assign(files, fields);
  for (const id of ["set-error", "roster-error"]) $(id).replaceChildren();
  return saveFiles();
}

function describeProblem({ algorithm, rows, metadata }) {
  const filledRows = rows.filter((cells) => cells.filter(Boolean).length > 1);
  const header = metadata.header ?? filledRows.shift() ?? [];
  return t("problem_summary", { algorithm, columns: header.filter(Boolean).join(", "), count: filledRows.length });
}

function drawSource() {
  const { set, papers } = files;
  const problem = papers.length ? files.problem : buildProblem();
  const isOutdated = !set && getProblemKey(problem) !== getProblemKey(buildProblem());
  $("source-name").textContent = set ? t("set_summary", { title: set.title || set.name, count: set.variantCount }) : describeProblem(problem);
  $("set-name").replaceChildren(...(set ? [createFileChip(set.name, () => replaceFiles({ set: null }))] : []));
  $("source-help").hidden = Boolean(set);
  $("source-outdated").hidden = !isOutdated;
}

function drawWeight({ id, points, algorithm }) {
  const { weights, steps } = getSourceDecisions();
  const basePoints = weights[id]?.basePoints ?? points;
  const label = t("question_label", { label: id });
  const pointsInput = createElement("input", {
    className: "number", inputMode: "decimal", value: formatNumber(weights[id]?.points ?? points), placeholder: formatNumber(basePoints),
    "aria-label": t("weight_of", { label: id }), "data-key": `points ${id}`,
    oninput: () => {
      const value = pointsInput.value.trim() ? parseNumber(pointsInput.value) : basePoints;
      pointsInput.setAttribute("aria-invalid", !(value < 10_000));
      if (!(value < 10_000)) return;
      weights[id] = { points: value, basePoints };
      saveDecisions();
    },
  });
  const stepsInput = algorithm && createElement("input", {
    value: steps[id] ?? "", spellcheck: false, placeholder: t("default_steps"), "aria-label": t("steps_of", { label: id }), "data-key": `steps ${id}`,
    oninput: () => {
      steps[id] = stepsInput.value;
      saveDecisions();
    },
  });
  return createElement("tr", {}, createElement("th", { scope: "row" }, `${label} · ${algorithm ?? t("theory_part")}`),
    createElement("td", {}, pointsInput), createElement("td", {}, stepsInput));
}

function restoreFile(path) {
  delete decisions.identities[path];
  saveDecisions();
}

function drawSetup() {
  if (state.tab !== "mark" || !state.rows) return;
  const { papers, roster } = files;
  const ignoredPaths = papers.map(({ path }) => path).filter((path) => decisions.identities[path] === null);
  drawSource();
  $("paper-count").textContent = papers.length ? t("file_count", { count: papers.length }) : "";
  $("new-class").hidden = !papers.length && !files.set && !roster;
  $("ignored-files").replaceChildren(...ignoredPaths.map((path) => createElement("li", {}, t("ignored_file", { name: path }), " ",
    createButton(t("restore_file"), () => restoreFile(path), { className: "link" }))));
  $("roster-name").replaceChildren(...(roster ? [createFileChip(roster.path, () => replaceFiles({ roster: null }))] : []));
  // The parts outlive the report, so that an entry which makes marking fail can still be corrected.
  const source = getSourceDecisions();
  source.parts = getReport()?.parts ?? source.parts;
  $("weights").hidden = !papers.length || !source.parts;
  redraw($("weight-rows"), ...(source.parts ?? []).map(drawWeight));
}

const addSet = ([file]) => queueJob($("source-card"), $("set-error"), async () => openSet(await copyFile(file)));
const addRoster = ([file]) =>
  queueJob($("roster-card"), $("roster-error"), async () => replaceFiles({ roster: await identifyFile(await copyFile(file)) }));

for (const [inputId, areaId, addFiles] of [["set-file", "source-card", addSet], ["roster-file", "roster-card", addRoster], ["papers", "mark", addPapers]]) {
  onPick($(inputId), addFiles);
  onDrop($(areaId), addFiles);
}
$("use-problem").onclick = () => replaceFiles({ problem: buildProblem() });
$("new-class").onclick = async () => {
  if (!await confirmAction(t("confirm_new_class"), t("new_class"))) return;
  for (const id of ["papers-error", "papers-warning", "set-error", "roster-error"]) $(id).replaceChildren();
  queueJob($("drop"), $("papers-error"), clearClass);
};
onClassChange(drawSetup);
onChange(drawSetup);
onTabShow((name) => name === "mark" && scheduleMarking());
