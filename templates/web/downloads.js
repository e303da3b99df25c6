// Downloads of the solution, of an evaluation, and of a set of variants.

import { buildEvaluation } from "./evaluate.js";
import { saveFile } from "./files.js";
import { $ } from "./page.js";
import { fetchDownload, runJob } from "./requests.js";
import { connectSetForm } from "./set-form.js";
import { buildProblem, onChange, state } from "./state.js";

function connectButtons(container, errorElement, buildRequestProblem) {
  for (const button of container.querySelectorAll("[data-format]")) {
    button.onclick = () => runJob(button, errorElement, async () => {
      const problem = buildRequestProblem();
      saveFile(await fetchDownload("download", { problem, format: button.dataset.format }, problem.algorithm.replace(/[:,]/g, "-")));
    });
  }
}

connectButtons($("downloads"), $("download-error"), buildProblem);
connectButtons($("evaluation-downloads"), $("evaluation-download-error"), buildEvaluation);
connectSetForm("variants", (settings, files) =>
  fetchDownload("variants", { problem: buildProblem(), ...settings }, `${state.algorithm}-variants`, { files }));
onChange(() => {
  for (const id of ["download-error", "evaluation-download-error", "variants-error"]) $(id).replaceChildren();
});
