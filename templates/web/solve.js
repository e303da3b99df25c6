// Solves the problem again after each edit, or evaluates on its table while that tab is shown.

import { buildEvaluation } from "./evaluate.js";
import { updateObjectFields } from "./objects.js";
import { showOptionError } from "./options.js";
import { $, showArticle, t } from "./page.js";
import { showReading } from "./reading.js";
import { createLatestRunner, fetchJson, showError } from "./requests.js";
import { buildProblem, onChange, saveState, state } from "./state.js";
import { showInferredRoles, showTableError } from "./table.js";
import { onTabShow } from "./tabs.js";

const DEBOUNCE_MS = 200;
const runLatest = createLatestRunner($("results"), document.createElement("p"));
let isEvaluating = false;
let displayedObjects = null;

function scheduleUpdate(delay) {
  isEvaluating = state.tab === "evaluate";
  runLatest(isEvaluating ? updateEvaluation : updateSolution, delay);
}

// Resolves to the reply to `problem`, after showing how the table was read and any error.
async function requestSolution(problem, signal, errorElement) {
  const reply = await fetchJson("solve", problem, { signal }).catch((errorReply) => errorReply);
  signal.throwIfAborted();
  const verdict = reply.canRetry ? {} : reply;  // A failed request says nothing about the problem.
  showInferredRoles(verdict);
  showTableError(showOptionError(verdict) && !verdict.alternatives?.length ? {} : verdict);
  showReading(verdict);
  for (const id of ["stale", "evaluation-error"]) $(id).replaceChildren();
  if (reply.error) showError(errorElement, reply.canRetry || isEvaluating ? reply : { error: t("stale", reply) }, () => scheduleUpdate(0));
  $("way-on").hidden = isEvaluating || !verdict.error || verdict.alternatives?.length > 0;
  return reply;
}

async function updateEvaluation(signal) {
  const problem = buildEvaluation();
  const reply = problem ? await requestSolution(problem, signal, $("evaluation-error")) : {};
  if (!problem) $("evaluation-error").textContent = t("no_estimator");
  // Hide the old result on an error, so that it is not mistaken for this table's.
  $("evaluation-result").hidden = !reply.html;
  if (reply.html) showArticle($("evaluation"), reply.html);
}

async function updateSolution(signal) {
  const problem = buildProblem();
  const reply = await requestSolution(problem, signal, $("stale"));
  updateObjectFields(reply);
  $("solution").hidden = !reply.html;
  if (!reply.html) return;
  const article = showArticle($("solution"), reply.html);
  window.startSteps(article, { initialIndex: state.stepIndex, onMove: saveStep });
  showNewPath(article, problem);
}

function saveStep(stepIndex) {
  // On a projector the steps need the whole width.
  if (state.stepIndex === null && stepIndex !== null && matchMedia("(max-width: 1300px)").matches) $("problem").open = false;
  state.stepIndex = stepIndex;
  saveState();
}

// An object's path comes last in a solution, so scroll to it when an object changes.
function showNewPath(article, problem) {
  const objects = JSON.stringify(problem.objects);
  const isSideBySide = getComputedStyle($("problem")).position === "sticky";
  if (objects !== displayedObjects && isSideBySide && $("objects").contains(document.activeElement)) {
    [...article.querySelectorAll('[data-kind="classify"]')].at(-1)?.scrollIntoView({ block: "center" });
  }
  displayedObjects = objects;
}

// Step mode fits each step to its container, which these events resize or reveal.
const refitSteps = () => window.dispatchEvent(new Event("resize"));
$("problem").addEventListener("toggle", refitSteps);
onTabShow((name) => {
  refitSteps();
  if (state.rows && isEvaluating !== (name === "evaluate")) scheduleUpdate(0);
});
onChange((isNew) => scheduleUpdate(isNew ? 0 : DEBOUNCE_MS));
