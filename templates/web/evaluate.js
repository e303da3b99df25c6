// The form of an evaluation: which algorithms to compare, and how to choose the test rows.

import { drawField } from "./options.js";
import { $, createElement, pageData } from "./page.js";
import { buildProblem, collectOptions, notifyChange, onChange, persistInput, state } from "./state.js";

const OWNER = "evaluation";
const { evaluation } = state;
const estimators = Object.entries(pageData.algorithms).filter(([, { predicts }]) => predicts);
const schemeInputs = [...document.querySelectorAll('[name="scheme"]')];

// Returns the selected algorithms' own fields. They have no default, since the algorithms' defaults differ.
function listFields() {
  const fields = evaluation.names.flatMap((name) => pageData.algorithms[name].options).filter((field) => !field.isShared && field.name !== "seed");
  return fields.filter((field, index) => fields.findIndex(({ name }) => name === field.name) === index)
    .map((field) => (field.kind === "switch" ? field : { ...field, default: null }));
}

// Returns the evaluation of the page's table as a problem, or null if no algorithm is selected.
export function buildEvaluation() {
  if (!evaluation.names.length) return null;
  const sharedFields = pageData.algorithms[evaluation.names[0]].options.filter(({ isShared, name }) => isShared && name !== "choose");
  const splitOptions = { seed: $("split-seed").value || "0", stratify: $("stratify").checked };
  const schemeOptions = {
    folds: { ...($("folds").value && { folds: $("folds").value }), ...splitOptions },
    holdout: { holdout: true, ...($("train-share").value && { train_share: $("train-share").value }), ...splitOptions },
    leave_one_out: { leave_one_out: true },
  }[evaluation.scheme];
  const options = { ...collectOptions([...sharedFields, ...listFields()], OWNER), ...schemeOptions };
  return { ...buildProblem(), algorithm: `evaluate:${evaluation.names.join(",")}`, objects: [], options };
}

function drawEvaluation() {
  for (const input of $("estimators").querySelectorAll("input")) input.checked = evaluation.names.includes(input.value);
  for (const input of schemeInputs) input.checked = input.value === evaluation.scheme;
  for (const element of document.querySelectorAll("[data-schemes]")) element.hidden = !element.dataset.schemes.split(" ").includes(evaluation.scheme);
  $("estimator-options").replaceChildren(...listFields().map((field) => drawField(field, OWNER)));
  $("estimator-options").parentElement.hidden = !listFields().length;
}

// Classifiers and regressors can't be compared, so selecting one of a kind clears the other kind.
function toggleEstimator(name, isSelected) {
  const isSameKind = (other) => pageData.algorithms[other].isRegressor === pageData.algorithms[name].isRegressor;
  evaluation.names = [...evaluation.names.filter((other) => other !== name && isSameKind(other)), ...(isSelected ? [name] : [])];
  notifyChange(true);
}

$("estimators").append(...estimators.map(([value, { title }]) => createElement("label", { className: "toggle-chip", title },
  createElement("input", { type: "checkbox", value, onchange: (event) => toggleEstimator(value, event.target.checked) }), value)));
for (const input of schemeInputs) {
  input.onchange = () => {
    evaluation.scheme = input.value;
    notifyChange(true);
  };
}
for (const id of ["folds", "train-share", "split-seed", "stratify"]) {
  persistInput(id);
  $(id).addEventListener("input", () => notifyChange());
}
$("go-to-result").onclick = () => [...$("evaluation").querySelectorAll("h2")].at(-1).scrollIntoView();
onChange((isNew) => isNew && drawEvaluation());
