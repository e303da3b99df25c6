// Page initialization.

import "./class-setup.js";
import "./downloads.js";
import { loadExample } from "./examples.js";
import "./lessons.js";
import { openLink } from "./link.js";
import { $, lang, pageData } from "./page.js";
import "./paper.js";
import "./review.js";
import "./solve.js";
import { notifyChange, saveState, state } from "./state.js";
import { showTab } from "./tabs.js";

function initializePage() {
  if (!Object.hasOwn(pageData.algorithms, state.algorithm)) state.algorithm = "id3";
  openLink();
  showTab(state.tab);
  if (state.rows) notifyChange(true);
  else loadExample().then(() => ($("problem").open ||= !state.rows));  // A failure is shown in that panel.
}

// A selected language is stored, and overrides the browser's.
$("language").onclick = () => {
  state.lang = $("language").lang;
  saveState();
};
if (state.lang && state.lang !== lang && !location.search) location.replace(`?lang=${state.lang}${location.hash}`);
else initializePage();
window.addEventListener("hashchange", () => location.hash.startsWith("#problem=") && initializePage());
