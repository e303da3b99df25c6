// The bundled tables, with those that suit the algorithm and the language first.

import { replaceTable } from "./history.js";
import { $, pageData, createElement, t } from "./page.js";
import { runTableLoad } from "./reading.js";
import { fetchJson } from "./requests.js";
import { notifyChange, onChange, state } from "./state.js";

let drawnAlgorithm = null;

const getKinds = () => pageData.algorithms[state.algorithm].kinds;
const filterExamples = (predicate) => Object.keys(pageData.examples).filter((name) => predicate(pageData.examples[name]));
const getSuitableExamples = () => getKinds().flatMap((kind) => filterExamples((example) => example.kind === kind && !example.isForeign));

const getInitialExample = () => pageData.starts[state.algorithm] ?? { name: getSuitableExamples()[0], objects: [] };
const serializeTable = ({ rows, roles = {}, objects }) => JSON.stringify([rows, roles, objects]);

// Loads the example `name`, unless `isStillNeeded` returns false when it arrives.
export function loadExample({ name, objects = [], isPicked = false } = getInitialExample(), isStillNeeded = () => true) {
  return runTableLoad(async (signal) => {
    const table = { ...await fetchJson(`examples/${name}`, null, { signal }), objects };
    const example = { name, isPicked, rows: JSON.stringify(table.rows), content: serializeTable(table) };
    if (isStillNeeded()) replaceTable({ ...table, example });
  });
}

// Loads the new algorithm's example, unless the user edited the table or selected a suitable example.
export async function loadAlgorithmExample() {
  const { algorithm, example } = state;
  const { name, objects } = getInitialExample();
  const isUnchanged = () => state.algorithm === algorithm && example?.content === serializeTable(state);
  const isStillSuitable = example?.isPicked && getKinds().includes(pageData.examples[example.name]?.kind);
  const isSame = example?.name === name && JSON.stringify(state.objects) === JSON.stringify(objects);
  if (!isUnchanged() || isStillSuitable || isSame) return notifyChange(true);
  await loadExample({ name, objects }, isUnchanged);
  if (state.example === example) notifyChange(true);
  else if (example.isPicked) $("swapped").textContent = t("swapped", { name: algorithm });
}

function drawExamples() {
  const createOption = (name) => createElement("option", { value: name }, `${name}: ${pageData.examples[name].header.join(", ")}`.slice(0, 70));
  const createGroup = (label, names) => createElement("optgroup", { label }, ...names.map(createOption));
  $("examples").replaceChildren(
    createElement("option", { value: "" }, t("examples")),
    createGroup(t("examples_suited", { name: state.algorithm }), getSuitableExamples()),
    createGroup(t("examples_other"), filterExamples((example) => !example.isForeign && !getKinds().includes(example.kind))),
    createGroup(t("examples_foreign"), filterExamples((example) => example.isForeign)));
  $("use-example").textContent = t("use_example", { name: state.algorithm });
}

$("examples").onchange = () => $("examples").value && loadExample({ name: $("examples").value, isPicked: true });
$("use-example").onclick = () => loadExample().then(() => $("work").focus());
onChange(() => {
  if (drawnAlgorithm !== state.algorithm) drawExamples();
  drawnAlgorithm = state.algorithm;
  $("examples").value = state.example?.rows === JSON.stringify(state.rows) ? state.example.name : "";
  $("swapped").textContent = "";
});
