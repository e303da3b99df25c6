// Undo and redo for every change to the table, its roles and its objects. The history survives a reload.

import { $, isTextField } from "./page.js";
import { EMPTY_TABLE, notifyChange, onChange, state } from "./state.js";
import { readTabValue, writeTabValue } from "./storage.js";

const STORAGE_KEY = "tracer-history";
const MAX_STEPS = 1000;
const MAX_STORED_CHARACTERS = 1_500_000;  // Older steps stay in memory only.
// The shared options that name the table's classes and attributes.
const TABLE_OPTIONS = ["classes", "choose"];

// Each step is the JSON of {fields, tableOptions}. `fields` are those of `state` to restore.
const stacks = readTabValue(STORAGE_KEY) ?? { undo: [], redo: [] };
let openGroup = null;

const pickFields = (object, names) => Object.fromEntries(names.map((name) => [name, object[name] ?? null]));
const captureStep = (fieldNames) =>
  JSON.stringify({ fields: pickFields(state, fieldNames), tableOptions: pickFields(state.options.shared ?? {}, TABLE_OPTIONS) });

function saveHistory() {
  let characterCount = 0;
  const selectRecent = (steps) => steps.slice(steps.findLastIndex((step) => (characterCount += step.length) > MAX_STORED_CHARACTERS) + 1);
  writeTabValue(STORAGE_KEY, JSON.stringify({ undo: selectRecent(stacks.undo), redo: selectRecent(stacks.redo) }));
}

// Call this before a change. Consecutive changes in one `group`, such as the keystrokes in a cell, are one step.
export function recordEdit(group = null, otherFieldNames = []) {
  if (!state.rows || (group && group === openGroup)) return;
  openGroup = group;
  stacks.undo = [...stacks.undo.slice(1 - MAX_STEPS), captureStep([...Object.keys(EMPTY_TABLE), ...otherFieldNames])];
  stacks.redo = [];
  saveHistory();
}

export function endEditGroup() {
  openGroup = null;
}

// Loads `table` and the `otherFields` of the state, as one step.
export function replaceTable(table, otherFields = {}) {
  const getHeader = ({ rows, metadata, layout }) => String(metadata.header ?? rows?.[layout?.headerIndex ?? 0]);
  const oldHeader = getHeader(state);
  recordEdit(null, Object.keys(otherFields));
  Object.assign(state, structuredClone(Object.fromEntries(Object.entries(EMPTY_TABLE).map(([name, empty]) => [name, table[name] ?? empty]))));
  if (getHeader(state) !== oldHeader) delete state.options.shared?.classes;
  delete state.options.shared?.choose;
  Object.assign(state, otherFields);
  notifyChange(true);
}

function restoreStep(source, destination) {
  if (!stacks[source].length) return;
  const { fields, tableOptions } = JSON.parse(stacks[source].pop());
  stacks[destination].push(captureStep(Object.keys(fields)));
  Object.assign(state, fields);
  Object.assign(state.options.shared ??= {}, tableOptions);
  endEditGroup();
  saveHistory();
  notifyChange(true);
}

$("undo").onclick = () => restoreStep("undo", "redo");
$("redo").onclick = () => restoreStep("redo", "undo");
document.addEventListener("keydown", (event) => {
  const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
  const hasOwnHistory = isTextField(event.target) && !event.target.closest("#grid, #objects, select");
  if (!["z", "y"].includes(key) || hasOwnHistory || $("problem").hidden || !$("problem").open) return;
  event.preventDefault();
  $(key === "y" || event.shiftKey ? "redo" : "undo").click();
});
onChange(() => {
  // The `disabled` attribute would remove the keyboard focus.
  for (const name of ["undo", "redo"]) $(name).setAttribute("aria-disabled", !stacks[name].length);
});
