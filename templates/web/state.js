// The user's input. It is kept in browser storage, so a reload loses nothing.

import { $, pageData } from "./page.js";
import { readTabValue, writeTabValue } from "./storage.js";

const STORAGE_KEY = "tracer-1";
const listeners = [];

export const ROLES = ["categorical", "numeric", "keep", "target", "ignore"];

// The table, and all that is discarded when another is loaded. web/problem.py describes the first five.
export const EMPTY_TABLE = {
  rows: null, metadata: {}, reading: {}, roles: {}, objects: [],
  layout: null, keyedNames: null, fileId: null, example: null,
};

export const normalizeText = (text) => text.replace(/[\u200b\u200e\u200f\u2060\ufeff\u00ad]/g, "").normalize().trim().replace(/\s+/g, " ");

// Version 0.2 stored no `metadata`, had the header in rows[0], and kept the keys of renamed columns.
export function upgradeTable(table) {
  if (!table?.rows || table.metadata) return table;
  const selectUsed = (byName) => Object.fromEntries(Object.entries(byName ?? {})
    .filter(([name, value]) => value && table.rows[0].includes(name)).map(([name, value]) => [normalizeText(name), value]));
  const { decimal, ...shared } = table.options?.shared ?? {};
  return {
    ...table, metadata: {}, reading: decimal ? { decimal } : {},
    roles: selectUsed(table.roles), objects: (table.objects ?? []).map(selectUsed),
    ...(decimal && { options: { ...table.options, shared } }),
  };
}

export const state = {
  algorithm: "id3", ...structuredClone(EMPTY_TABLE), choiceLabels: {},
  options: {},  // By algorithm; those that all share are under "shared", and an evaluation's under "evaluation".
  evaluation: { names: ["id3", "bayes"], scheme: "folds" },
  tab: "solve", typed: {}, stepIndex: null, isProblemOpen: null,
  ...upgradeTable(readTabValue(STORAGE_KEY)),
};

export const saveState = () => writeTabValue(STORAGE_KEY, JSON.stringify(state));

// Returns the object that holds the value of `field` for `owner`, an algorithm or "evaluation".
export const getOptionStore = (field, owner = state.algorithm) =>
  (field.isReading ? state.reading : (state.options[field.isShared ? "shared" : owner] ??= {}));

// Returns the values of `fields` that differ from their defaults, as the server takes them.
export function collectOptions(fields, owner) {
  const options = {};
  for (const field of fields) {
    const value = getOptionStore(field, owner)[field.name] ?? "";
    const isOffered = !field.choices.length || field.choices.some(([choice]) => choice === value);
    if (value === "" || value === field.default || !isOffered) continue;
    options[field.name] = field.kind === "lines" ? value.split("\n").filter((line) => line.trim()) : value;
  }
  return options;
}

const omitEmpty = (values) => Object.fromEntries(Object.entries(values).filter(([, value]) => value !== ""));
export const hasValues = (object) => Object.keys(omitEmpty(object)).length > 0;

export function buildProblem() {
  const { algorithm, rows, metadata, roles } = state;
  const options = collectOptions(pageData.algorithms[algorithm].options, algorithm);
  const objects = state.objects.filter(hasValues).map(omitEmpty);
  return structuredClone({ algorithm, rows, metadata, reading: omitEmpty(state.reading), roles, options, objects });
}

// Returns a string that is the same for two problems with the same answers, however they are displayed.
export function getProblemKey({ options, ...problem }) {
  const { detail, notation, decimal_comma, digits, rounding, ...otherOptions } = options;
  return JSON.stringify([problem, otherOptions]);
}

export const onChange = (listener) => listeners.push(listener);

// Saves the state and calls the listeners. `isNew` redraws the forms, as after loading a table.
export function notifyChange(isNew = false) {
  saveState();
  for (const listener of listeners) listener(isNew);
}

export function persistInput(id) {
  const property = $(id).type === "checkbox" ? "checked" : "value";
  if (id in state.typed) $(id)[property] = state.typed[id];
  $(id).addEventListener("input", () => {
    state.typed[id] = $(id)[property];
    saveState();
  });
}
