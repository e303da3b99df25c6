// Tab navigation, and the panel that holds the problem.

import { $ } from "./page.js";
import { saveState, state } from "./state.js";

const TABS_WITHOUT_PROBLEM = ["lessons", "mark"];
const tabs = [...document.querySelectorAll('[role="tab"]')];
const listeners = [];

export const onTabShow = (listener) => listeners.push(listener);

export function showTab(name) {
  state.tab = document.body.dataset.tab = name;
  saveState();
  for (const tab of tabs) {
    const isShown = tab.id === `${name}-tab`;
    tab.setAttribute("aria-selected", isShown);
    tab.tabIndex = isShown ? 0 : -1;
    $(tab.getAttribute("aria-controls")).hidden = !isShown;
  }
  $("problem").hidden = $("problem-status").hidden = TABS_WITHOUT_PROBLEM.includes(name);
  for (const listener of listeners) listener(name);
}

tabs.forEach((tab, index) => {
  tab.onclick = () => showTab(tab.getAttribute("aria-controls"));
  tab.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.stopPropagation();  // Otherwise the solution's stepper handles the key too.
    const next = tabs.at((index + step) % tabs.length);
    next.focus();
    next.click();
  };
});
for (const button of document.querySelectorAll("[data-opens]")) {
  button.addEventListener("click", () => {
    showTab(button.dataset.opens);
    $(`${button.dataset.opens}-tab`).focus();
  });
}

// On a phone, the problem starts collapsed so that the solution is visible first.
$("problem").open = !matchMedia("(max-width: 900px)").matches && state.isProblemOpen !== false;
$("problem").addEventListener("toggle", () => {
  state.isProblemOpen = $("problem").open;
  saveState();
});
