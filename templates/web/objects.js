// The form of the objects to classify.

import { recordEdit } from "./history.js";
import { $, createButton, createElement, createOptions, redraw, t } from "./page.js";
import { hasValues, notifyChange, onChange, state } from "./state.js";
import { getColumnNames, getFirstValue } from "./table.js";

let attributes = [];
let describedNames = "";
let describedRows = null;
let objectLabels = [];

function drawValue(index, [name, { role, values = [] }]) {
  const value = Object.hasOwn(state.objects[index], name) ? state.objects[index][name] : "";
  const choices = [...new Set(["", ...values, value])].map((choice) => [choice, choice || "–"]);
  const input = role === "categorical" ? createElement("select", { value }, ...createOptions(choices))
    : createElement("input", { value, inputMode: role === "numeric" ? "decimal" : "text" });
  input.dataset.key = `${index} ${name}`;
  input.oninput = () => {
    recordEdit(`object ${input.dataset.key}`);
    state.objects[index][name] = input.value;
    notifyChange();
  };
  return createElement("label", { className: "field" }, name, input);
}

function removeObject(index) {
  recordEdit();
  state.objects.splice(index, 1);
  drawObjects();
  $("add-object").focus();
  notifyChange();
}

// Gives each object the solution's name for it. The table's own `?` rows take the first names.
function labelObjects() {
  const labels = objectLabels.slice(-state.objects.filter(hasValues).length);
  $("objects").querySelectorAll("legend").forEach((legend, index) => {
    legend.textContent = t("object", { number: (hasValues(state.objects[index]) && labels.shift()) || "" });
  });
}

function drawObjects() {
  redraw($("objects"), ...state.objects.map((_, index) => createElement("fieldset", {}, createElement("legend"),
    createElement("div", { className: "row" }, ...attributes.map((attribute) => drawValue(index, attribute)),
      createButton(t("remove"), () => removeObject(index))))));
  labelObjects();
}

// A label column gets a field too, since a value in it can make it an attribute. Without `columns`, as after an
// error, the fields of the same table are kept, and every column of another gets a text field.
export function updateObjectFields({ columns, objectLabels: labels = [] }) {
  const names = getColumnNames().filter(Boolean);
  const isSameTable = describedNames === JSON.stringify(names) && describedRows === state.rows;
  const target = names.find((name) => state.roles[name] === "target") ?? names.at(-1);
  const newAttributes = columns ? Object.entries(columns).filter(([name, { role }]) => role !== "target" && name !== "#")
    : isSameTable ? attributes : names.filter((name) => name !== target).map((name) => [name, {}]);
  newAttributes.sort(([a], [b]) => names.indexOf(a) - names.indexOf(b));
  const hasNewFields = JSON.stringify(newAttributes) !== JSON.stringify(attributes);
  [attributes, describedNames, describedRows, objectLabels] = [newAttributes, JSON.stringify(names), state.rows, labels];
  if (hasNewFields) drawObjects();
  else labelObjects();
}

$("add-object").onclick = () => {
  const getDefaultEntry = ([name, { role, values }]) => [name, role === "label" ? "" : values?.[0] ?? getFirstValue(name)];
  recordEdit();
  state.objects.push(Object.fromEntries(attributes.map(getDefaultEntry)));
  drawObjects();
  $("objects").lastChild.querySelector("select, input")?.focus();
  notifyChange();
};
onChange((isNew) => {
  if (!isNew) return;
  drawObjects();
  updateObjectFields({});
});
