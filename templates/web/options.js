// The algorithm, and the fields of the options that it declares.

import { loadAlgorithmExample } from "./examples.js";
import { $, pageData, createElement, createOptions, t } from "./page.js";
import { notifyChange, onChange, getOptionStore, state } from "./state.js";

function createControl(field, value) {
  if (field.kind === "switch") return createElement("input", { type: "checkbox", checked: value === "" ? field.default : value });
  if (field.kind === "lines") return createElement("textarea", { rows: 2, value });
  if (!field.choices.length) return createElement("input", { value, placeholder: field.default ?? "" });
  const choices = [...(field.default === null ? [["", t("role_auto")]] : []), ...field.choices];
  return createElement("select", { value: new Map(choices).has(value) ? value : field.default ?? "" }, ...createOptions(choices));
}

// Returns the labelled control of `field`, whose value is stored for `owner`.
export function drawField(field, owner) {
  const input = Object.assign(createControl(field, getOptionStore(field, owner)[field.name] ?? ""), { name: field.name });
  input.oninput = () => {
    getOptionStore(field, owner)[field.name] = field.kind === "switch" ? input.checked : input.value;
    notifyChange();
  };
  const label = field.kind === "switch" ? createElement("label", { className: "inline" }, input, field.label)
    : createElement("label", { className: "field" }, field.label, input);
  return createElement("div", { "data-flag": field.flag }, label,
    field.help && createElement("p", { className: "help" }, field.help), createElement("p", { className: "error", role: "alert" }));
}

// Returns how many of `fields` are shown above the table. The others are collapsed, to keep the table on screen.
function countVisibleFields(fields) {
  if (fields.length <= 2) return fields.length;
  const thresholdCount = fields.findIndex(({ name }) => name === "min_confidence") + 1;  // Part of any itemset exercise.
  return thresholdCount || Number(fields[0].default !== null || fields[0].name === "k");
}

function drawOptions() {
  const { algorithm } = state;
  const { options, predicts, generates, transforms } = pageData.algorithms[algorithm];
  const drawFields = (fields) => fields.map((field) => drawField(field, algorithm));
  const ownFields = options.filter((field) => !field.isShared);
  const visibleCount = countVisibleFields(ownFields);
  const collapsedFields = ownFields.slice(visibleCount);
  const open = collapsedFields.some((field) => getOptionStore(field)[field.name]);
  const summary = createElement("summary", {}, t("own_options", { name: algorithm }));
  const details = collapsedFields.length ? [createElement("details", { open }, summary, ...drawFields(collapsedFields))] : [];
  $("algorithm").value = algorithm;
  $("own-options").replaceChildren(...drawFields(ownFields.slice(0, visibleCount)), ...details);
  $("shared-options").replaceChildren(...drawFields(options.filter((field) => field.isShared)));
  $("objects-section").hidden = !predicts;
  $("downloads").querySelector('[data-format="csv"]').hidden = !transforms;
  for (const element of document.querySelectorAll(".generates")) element.hidden = !generates;
}

// Shows `error` at the visible field of `option`, and returns whether there is such a field.
export function showOptionError({ error = "", option } = {}) {
  const hiddenSection = $(state.tab === "evaluate" ? "own-options" : "evaluate");
  let hasField = false;
  for (const field of document.querySelectorAll("[data-flag]")) {
    const isCause = field.dataset.flag === option && !hiddenSection.contains(field);
    field.querySelector(".error").textContent = isCause ? error : "";
    field.querySelector("[name]").setAttribute("aria-invalid", isCause);
    if (isCause) field.closest("details")?.setAttribute("open", "");
    hasField ||= isCause;
  }
  return hasField;
}

$("algorithm").append(...createOptions(Object.entries(pageData.algorithms).map(([name, { title }]) => [name, `${name} · ${title}`])));
$("algorithm").onchange = () => {
  state.algorithm = $("algorithm").value;
  state.stepIndex &&= 0;
  delete state.options.shared?.choose;
  loadAlgorithmExample();
};
onChange((isNew) => isNew && drawOptions());
