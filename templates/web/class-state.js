// A class's files, the teacher's decisions and the marks. All are stored, and any change marks the class again.

import { $, lang, t } from "./page.js";
import { createLatestRunner, fetchJson } from "./requests.js";
import { openRecord } from "./storage.js";

const DEBOUNCE_MS = 250;
// `papers` and `roster` hold {id, path, blob}. `set` also has {title, variantCount}, and replaces `problem`.
const EMPTY_FILES = { papers: [], roster: null, set: null, problem: null };
// `assignments` are [line text, name or null] in the order made, and `identities` are roster ids or null by path.
// `bySource` has the decisions that apply to one set or to the problem: see `getSourceDecisions`.
const EMPTY_DECISIONS = { assignments: [], identities: {}, bySource: {} };
const listeners = [];
const notifyListeners = () => listeners.forEach((listener) => listener());
const [fileRecord, decisionRecord, markRecord] = await Promise.all([
  openRecord("class-files", EMPTY_FILES, notifyListeners),
  openRecord("class-decisions", EMPTY_DECISIONS, notifyListeners),
  openRecord("class-marks", { report: null, requestKey: null, sourceId: null }, notifyListeners),
]);
const runLatest = createLatestRunner($("class-status"), $("mark-error"));
let currentRun = Promise.resolve();

export const files = fileRecord.data;
export const decisions = decisionRecord.data;
export const onClassChange = (listener) => listeners.push(listener);

const getSourceId = () => files.set?.id ?? "problem";

// Returns the last report, unless it is for another set.
export const getReport = () => (markRecord.data.sourceId === getSourceId() ? markRecord.data.report : null);

// `weights` has {points, basePoints} and `steps` has a text, by part id. `byPath` has {version, points} by the path of
// one of a student's files, which unlike the student's id stays the same when a roster or another file is added.
export const getSourceDecisions = () => (decisions.bySource[getSourceId()] ??= { weights: {}, steps: {}, byPath: {} });

export function getPaperDecisions(paper) {
  const { byPath } = getSourceDecisions();
  const { path } = paper.files.find((file) => Object.hasOwn(byPath, file.path)) ?? paper.files[0];
  return Object.hasOwn(byPath, path) ? byPath[path] : { path, version: "", points: {} };
}

export function updatePaperDecisions(paper, fields) {
  const entry = { ...getPaperDecisions(paper), ...fields };
  getSourceDecisions().byPath[entry.path] = entry;
  saveDecisions(paper.id);
}

// Returns the points given by hand for `partId`, scaled if the part's weight has changed since, or undefined.
export function getManualPoints(paper, partId) {
  const entry = getPaperDecisions(paper).points[partId];
  const weight = getSourceDecisions().weights[partId]?.points;
  return entry && (weight === undefined ? entry.points : Math.round(100 * entry.points * weight / (entry.outOf || 1)) / 100);
}

export function buildRequest() {
  const { weights, steps } = getSourceDecisions();
  const papers = getReport()?.papers ?? [];
  const mapPapers = (getValue) => Object.fromEntries(papers.map((paper) => [paper.id, getValue(paper)]).filter(([, value]) => value));
  const getPoints = (paper) => {
    const partIds = Object.keys(getPaperDecisions(paper).points);
    return partIds.length && Object.fromEntries(partIds.map((id) => [id, getManualPoints(paper, id)]));
  };
  return {
    problem: files.set ? null : files.problem,
    points: Object.fromEntries(Object.entries(weights).map(([id, { points }]) => [id, points])),
    ask: Object.entries(steps).filter(([, text]) => text.trim()).map(([id, text]) => (files.set ? `${id}: ${text}` : text)),
    assignments: Object.fromEntries(decisions.assignments),
    identities: { ...decisions.identities },
    versions: mapPapers((paper) => getPaperDecisions(paper).version),
    manualPoints: mapPapers(getPoints),
  };
}

export const listUploads = () =>
  ["set", "roster", "papers"].flatMap((field) => [files[field] ?? []].flat().map((file) => ({ ...file, field })));

const getRequestKey = () => JSON.stringify([lang, buildRequest(), listUploads().map(({ id }) => id)]);
export const isReportCurrent = () => markRecord.data.requestKey === getRequestKey();

async function requestReport(signal, only) {
  const request = buildRequest();
  const report = await fetchJson("class", { ...request, only }, { files: listUploads(), signal });
  signal.throwIfAborted();
  for (const paper of report.papers) paper.assignments = request.assignments;
  return report;
}

// Marks the paper `firstPaperId` alone, which is quick, and then the class.
async function markClass(signal, firstPaperId) {
  const index = getReport()?.papers.findIndex(({ id }) => id === firstPaperId) ?? -1;
  if (index >= 0 && getReport().papers.length > 1) {
    // This fails if another decision has changed the paper's id. Marking the class reports any other error.
    const paper = (await requestReport(signal, [firstPaperId]).catch(() => null))?.papers[0];
    signal.throwIfAborted();
    if (paper) getReport().papers[index] = paper;
    markRecord.data.requestKey = null;
    notifyListeners();
  }
  // A report can change the students' ids, and so the request.
  while (!isReportCurrent()) {
    const [requestKey, sourceId] = [getRequestKey(), getSourceId()];
    Object.assign(markRecord.data, { report: await requestReport(signal), requestKey, sourceId });
    await markRecord.save();
    notifyListeners();
    signal.throwIfAborted();
  }
}

export function scheduleMarking(firstPaperId) {
  const isNeeded = files.papers.length > 0 && !isReportCurrent();
  currentRun = runLatest((signal) => isNeeded && markClass(signal, firstPaperId), isNeeded ? DEBOUNCE_MS : 0);
  notifyListeners();
}

async function waitForMarking() {
  for (let run; run !== currentRun;) await (run = currentRun);
}

// Resolves when the report is current, after one more attempt if marking has failed. Throws if that fails too.
// `buildRequest` takes the students' ids from the report, so an outdated one would lose their points by hand.
export async function requireCurrentReport() {
  await waitForMarking();
  if (!isReportCurrent()) scheduleMarking();
  await waitForMarking();
  if (!isReportCurrent()) throw { error: t("download_needs_marks") };
}

export function saveDecisions(firstPaperId) {
  decisionRecord.save();
  scheduleMarking(firstPaperId);
}

export async function saveFiles() {
  await fileRecord.save();
  scheduleMarking();
}

export function clearClass() {
  Object.assign(files, structuredClone(EMPTY_FILES));
  Object.assign(decisions, structuredClone(EMPTY_DECISIONS));
  Object.assign(markRecord.data, { report: null, requestKey: null });
  decisionRecord.save();
  markRecord.save();
  return saveFiles();
}
