// The problem's statement, and the rows of its table that the current blank is about.

import { $, showArticle } from "./page.js";

let shownStatement = null;

export function showStatement(html) {
  if (html === shownStatement) return;
  shownStatement = html;
  const article = showArticle($("statement").lastElementChild, html);
  for (const heading of article.querySelectorAll("h2, h3")) heading.remove();
  for (const element of article.querySelectorAll("[id]")) element.removeAttribute("id");  // The solution has the same ids.
  const table = article.querySelector('[data-kind="problem"] .table');
  $("current-table").replaceChildren(...(table ? [table.cloneNode(true)] : []));
  // Settings are needed to answer. Sentences, as for a minimum support, stay in view; a network's weights open the statement.
  $("given").replaceChildren(...[...article.querySelectorAll('[data-kind="given"] > :is(p, ul)')].map((element) => element.cloneNode(true)));
  $("statement").open = Boolean(article.querySelector('[data-kind="given"] :is(.table, .equation, figure)'));
}

export function showCurrentRows({ location, rows, lockedRows = [], column }) {
  $("current-location").textContent = location;
  const table = $("current-table");
  for (const row of table.querySelectorAll("tr[data-row]")) {
    const number = Number(row.dataset.row);
    row.hidden = Boolean(rows) && !rows.includes(number);
    row.classList.toggle("struck", lockedRows.includes(number));
  }
  const columnIndex = [...table.querySelectorAll("th")].findIndex((heading) => heading.textContent === column);
  for (const cell of table.querySelectorAll("th, td")) cell.classList.toggle("current", cell.cellIndex === columnIndex);
}
