// How the table is read: opening a file, the engine's questions and remarks, and the user's choices.

import { recordEdit, replaceTable } from "./history.js";
import { $, pageData, lang, createButton, createElement, t } from "./page.js";
import { createLatestRunner, fetchJson } from "./requests.js";
import { getOptionStore, notifyChange, onChange, ROLES, state } from "./state.js";

// The server applies these while it opens a file, so a change needs the file again.
const FILE_OPTIONS = ["sheet", "hidden_cells", "encoding"];
const filesById = new Map();
const loadListeners = [];

export const runTableLoad = createLatestRunner($("table-section"), $("read-error"));
export const onFileLoad = (listener) => loadListeners.push(listener);

function addOption(reading, { option, value }) {
  const isRepeatable = pageData.repeatableReadingOptions.includes(option);
  return { ...reading, [option]: isRepeatable ? [...reading[option] ?? [], value] : value };
}

const getChoiceKey = (option, value) => JSON.stringify([lang, option, value]);

function drawAlternatives(container, alternatives, onChoose) {
  container.replaceChildren(...alternatives.map((alternative) => {
    const onclick = () => {
      state.choiceLabels[getChoiceKey(alternative.option, alternative.value)] = alternative.label;
      onChoose(alternative);
      $("work").focus({ preventScroll: true });
    };
    return createButton(alternative.label, onclick, { className: "button main" });
  }));
}

export function openFile(file, reading = {}) {
  const form = new FormData();
  form.append("table", file);
  form.append("reading", JSON.stringify(reading));
  return runTableLoad(async (signal) => {
    $("file-alternatives").replaceChildren();
    try {
      const table = await fetchJson("read", form, { signal });
      const fileId = Math.random();
      filesById.set(fileId, file);
      replaceTable({ ...table, reading, fileId });
    } catch (errorReply) {
      $("problem").open = true;
      drawAlternatives($("file-alternatives"), errorReply.alternatives ?? [], (choice) => openFile(file, addOption(reading, choice)));
      throw errorReply;
    }
    for (const listener of loadListeners) listener();
  });
}

// A file is lost on reload, and a link never holds one.
function reopenFile(reading) {
  if (filesById.has(state.fileId)) return openFile(filesById.get(state.fileId), reading);
  $("problem").open = true;
  $("read-error").textContent = t("reopen_file");
  drawSheets();
}

function setReading(option, reading) {
  if (FILE_OPTIONS.includes(option)) return reopenFile(reading);
  // `header` renames every column, so whatever is keyed by the old names no longer applies.
  const isRenamed = (reading.header === false) !== (state.reading.header === false);
  if (isRenamed) return replaceTable({ ...state, reading, roles: {}, objects: [], layout: null });
  recordEdit();
  state.reading = reading;
  notifyChange(true);
}

export function setRole(name, role) {
  const isRetained = ([otherName, otherRole]) => otherName !== name && (otherRole !== "target" || role !== "target");
  recordEdit();
  state.roles = Object.fromEntries([...Object.entries(state.roles).filter(isRetained), ...(role ? [[name, role]] : [])]);
  notifyChange(true);
}

function chooseAlternative(alternative) {
  const { option, value } = alternative;
  const field = pageData.algorithms[state.algorithm].options.find(({ name }) => name === option);
  if (ROLES.includes(option)) return setRole(value, option);
  if (!field || field.isReading) return setReading(option, addOption(state.reading, alternative));
  getOptionStore(field)[option] = value;
  notifyChange(true);
}

function removeOption(option, value) {
  const { [option]: current, ...reading } = state.reading;
  const remaining = [current].flat().filter((item) => item !== value);
  setReading(option, remaining.length ? { ...reading, [option]: remaining } : reading);
}

// A link, or a switch of language, has no stored button label.
function getChoiceLabel(option, value) {
  const key = `choice_${option}_${value}`;
  if (Object.hasOwn(pageData.words, key)) return t(key);
  const field = pageData.algorithms[state.algorithm].options.find(({ name }) => name === option);
  return state.choiceLabels[getChoiceKey(option, value)] ?? new Map(field?.choices).get(value) ?? `${field?.label ?? option}: ${value}`;
}

function drawChoice(label, onclick) {
  const button = createButton(t("undo"), onclick, { className: "link", "aria-label": t("undo_choice", { choice: label }) });
  return createElement("li", { className: "row" }, createElement("span", {}, t("chosen_reading", { choice: label })), button);
}

function drawChoices() {
  const options = Object.entries(state.reading).filter(([option, value]) => option !== "sheet" && value !== "");
  $("choices").replaceChildren(
    ...options.flatMap(([option, values]) =>
      [values].flat().map((value) => drawChoice(getChoiceLabel(option, value), () => removeOption(option, value)))),
    ...Object.entries(state.roles).map(([name, role]) => drawChoice(`${name}: ${t(`role_${role}`)}`, () => setRole(name, ""))));
}

function drawSheets() {
  const { sheets = [], remarks = [] } = state.metadata;
  $("sheet-field").hidden = sheets.length < 2;
  $("sheet").replaceChildren(...sheets.map((name) => createElement("option", { value: name }, name)));
  $("sheet").value = state.reading.sheet ?? remarks.find((remark) => remark.arguments?.sheet)?.arguments.sheet ?? sheets[0];
}

export function showReading({ alternatives = [], remarks = [] }) {
  for (const id of ["alternatives", "table-alternatives"]) drawAlternatives($(id), alternatives, chooseAlternative);
  $("remarks").replaceChildren(...remarks.map(({ text, isWarning }) => createElement("li", { className: isWarning ? "warning" : "" }, text)));
}

$("sheet").onchange = async () => {
  await reopenFile({ sheet: $("sheet").value });
  drawSheets();
};
onChange(() => {
  for (const id of ["alternatives", "table-alternatives", "file-alternatives"]) $(id).replaceChildren();
  $("read-error").textContent = "";
  drawChoices();
  drawSheets();
});
