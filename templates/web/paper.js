// Marking a student's own whole paper. Its report is stored with the problem that it was marked against.

import { copyFile, onPick } from "./files.js";
import { $, showArticle, t } from "./page.js";
import { getSession, onSessionChange } from "./practice-session.js";
import "./practise.js";
import { fetchJson, runJob } from "./requests.js";
import { onChange, persistInput } from "./state.js";

let shownReport = "";

function markPaper(control, file) {
  runJob(control, $("paper-error"), async () => {
    const session = getSession();
    const body = { problem: session.problem, text: $("paper").value, name: t("your_paper"), hint: $("hints").checked };
    const files = file ? [{ field: "papers", ...await copyFile(file) }] : [];
    session.update({ report: "" });
    await session.update({ report: (await fetchJson("paper", body, { files })).html });
    if (session === getSession()) $("report").scrollIntoView({ block: "nearest" });
  });
}

$("mark-paper").onclick = () => markPaper($("mark-paper"));
onPick($("paper-file"), ([file]) => markPaper($("paper-file").parentElement, file));
["paper", "hints"].forEach(persistInput);
$("paper").addEventListener("input", () => $("paper-error").replaceChildren());
onChange(() => $("paper-error").replaceChildren());
onSessionChange(() => {
  const report = getSession().progress?.report ?? "";
  if (report !== shownReport) showArticle($("report"), report);
  shownReport = report;
});
