// The form that downloads a set: a problem's variants, or an exam's versions.

import { copyFile, createFileChip, onPick, saveFile } from "./files.js";
import { $ } from "./page.js";
import { runJob } from "./requests.js";
import { persistInput } from "./state.js";
import { openRecord } from "./storage.js";

// Connects the form whose ids start with `prefix`. `fetchSet(settings, files)` resolves to the zip.
export async function connectSetForm(prefix, fetchSet) {
  const getControl = (name) => $(`${prefix}-${name}`);
  for (const name of ["count", "seed", "format", "sheet"]) persistInput(`${prefix}-${name}`);
  const { data, save } = await openRecord(`${prefix}-form`, { roster: null }, drawRoster);

  function drawRoster() {
    getControl("roster-name").replaceChildren(...(data.roster ? [createFileChip(data.roster.path, () => setRoster(null))] : []));
    getControl("count").disabled = Boolean(data.roster);
  }

  function setRoster(roster) {
    data.roster = roster;
    save();
    drawRoster();
    getControl("error").replaceChildren();
  }

  drawRoster();
  onPick(getControl("roster"), ([file]) => runJob(getControl("roster"), getControl("error"), async () => setRoster(await copyFile(file))));
  $(prefix).addEventListener("input", () => getControl("error").replaceChildren());
  getControl("download").onclick = () => runJob(getControl("download"), getControl("error"), async () => {
    const settings = {
      count: Math.trunc(getControl("count").value), seed: Math.trunc(getControl("seed").value),
      format: getControl("format").value, hasAnswerSheet: getControl("sheet").checked,
    };
    saveFile(await fetchSet(settings, data.roster ? [{ field: "roster", ...data.roster }] : []));
  });
}
