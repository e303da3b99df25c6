// The grid in which the table is edited. It shows the rows as the reader made them, titles included.

import { onDrop, onPick } from "./files.js";
import { endEditGroup, recordEdit } from "./history.js";
import { $, createElement, t } from "./page.js";
import { onFileLoad, openFile, setRole } from "./reading.js";
import { notifyChange, persistInput, normalizeText, onChange, saveState, ROLES, state } from "./state.js";

const MAX_SHOWN_ROWS = 200;
const MAX_SHOWN_COLUMNS = 80;
// The suffix of a cell that a workbook stored as a number: TRUE_NUMBER in readers/grid.py.
const NUMBER_MARK = "\u2060";
// The row index of column names that are not among the rows: declared by the file, or generated.
const NAMES_INDEX = -1;
let cursor = { row: 0, column: 0 };
let shownIndices = [];

const getInput = (row, column) => $("grid").querySelector(`[data-at="${row} ${column}"]`);
const getHeaderIndex = () => (state.metadata.header || state.reading.header === false ? NAMES_INDEX : state.layout?.headerIndex ?? 0);
const getCells = (row) => (row === NAMES_INDEX ? state.metadata.header ?? state.layout?.names : state.rows[row]) ?? [];
const getText = (row, column) => (getCells(row)[column] ?? "").replaceAll(NUMBER_MARK, "");
export const getColumnNames = () => getCells(getHeaderIndex()).map(normalizeText);
export const getFirstValue = (name) => getText(state.layout?.dataIndices[0] ?? 1, getColumnNames().indexOf(name));

function getColumnCount() {
  const filledCount = state.rows.reduce((count, cells) => Math.max(count, cells.findLastIndex(Boolean) + 1), 1);
  return Math.min(Math.max(filledCount, getColumnNames().length), MAX_SHOWN_COLUMNS);
}

const hasText = (cells) => cells.some((cell) => normalizeText(cell));
const isEmptyRow = (row) => row > getHeaderIndex() && !hasText(getCells(row));

// Returns the number that solutions and errors give `row`, or 0 if it isn't a row of the table.
// The layout omits empty rows. Those directly after the data get the numbers that they will have when filled.
function getRowNumber(row) {
  if (!state.layout) return Math.max(row - getHeaderIndex(), 0);
  const { dataIndices } = state.layout;
  const appendedRows = state.rows.slice((dataIndices.at(-1) ?? getHeaderIndex()) + 1, row + 1).filter((cells) => cells.length);
  return appendedRows.length && !appendedRows.some(hasText) ? dataIndices.length + appendedRows.length : dataIndices.indexOf(row) + 1;
}

function drawCell(row, column) {
  const isStoredNumber = getCells(row)[column]?.endsWith(NUMBER_MARK);
  const markNumber = (text) => (isStoredNumber && /^-?\d*\.\d+%?$/.test(text) ? text + NUMBER_MARK : text);
  return createElement("input", {
    value: getText(row, column), size: 9, tabIndex: -1, spellcheck: false, autocapitalize: "off",
    readOnly: row === NAMES_INDEX && !state.metadata.header, "data-at": `${row} ${column}`,
    onfocus: () => moveTabStop(row, column),
    onblur: endEditGroup,
    oninput: (event) => {
      recordEdit(`cell ${row} ${column}`);
      setCell(row, column, markNumber(event.target.value));
      renameColumns();
      notifyChange();
    },
    onkeydown: (event) => moveFocus(event, row, column),
    onpaste: (event) => pasteCells(event, row, column),
  });
}

// The engine names an unnamed first column "#".
const getRoleKey = (column) => getColumnNames()[column] || (column ? "" : "#");

function drawRoleList(column) {
  const select = createElement("select", { "aria-label": t("column_role", { column: column + 1 }) },
    createElement("option", { value: "" }, t("role_auto")),
    ...ROLES.map((role) => createElement("option", { value: role }, t(`role_${role}`))));
  select.value = Object.hasOwn(state.roles, getRoleKey(column)) ? state.roles[getRoleKey(column)] : "";
  select.onchange = () => {
    setRole(getRoleKey(column), select.value);
    $("grid").querySelectorAll("select")[column].focus();
  };
  return select;
}

function drawGrid() {
  const hadFocus = document.activeElement.matches("#grid input");
  const headerIndex = getHeaderIndex();
  const columns = [...Array(getColumnCount()).keys()];
  // A blank line of a text file has no cells, and is kept only for the numbering of the lines.
  const indices = [...state.rows.keys()].filter((row) => state.rows[row].length || row === headerIndex);
  shownIndices = [...(headerIndex === NAMES_INDEX ? [NAMES_INDEX] : []), ...indices].slice(0, MAX_SHOWN_ROWS + 1);
  const drawRow = (row) => (row === headerIndex
    ? createElement("tr", { className: "header" }, createElement("td"),
      ...columns.map((column) => createElement("th", { scope: "col" }, drawCell(row, column), drawRoleList(column))))
    : createElement("tr", {}, createElement("th", { scope: "row" }), ...columns.map((column) => createElement("td", {}, drawCell(row, column)))));
  $("grid").replaceChildren(createElement("table", {}, createElement("tbody", {}, ...shownIndices.map(drawRow))));
  if (shownIndices.at(-1) < indices.at(-1)) {
    const count = indices.filter((row) => row !== headerIndex).length;
    $("grid").append(createElement("p", { className: "help" }, t("more_rows", { shown: MAX_SHOWN_ROWS, count })));
  }
  cursor = {
    row: shownIndices.findLast((row) => row <= cursor.row) ?? shownIndices[0],
    column: Math.min(cursor.column, columns.length - 1),
  };
  labelRows();
  if (hadFocus) getInput(cursor.row, cursor.column).focus();
}

function labelRows() {
  $("grid").querySelectorAll("tr").forEach((element, position) => {
    const row = getRowNumber(shownIndices[position]);
    const isHeader = element.matches(".header");
    if (!isHeader) element.firstChild.textContent = row || "–";
    const labelKey = isHeader ? "column_name" : row ? "cell" : isEmptyRow(shownIndices[position]) ? "empty_row_cell" : "skipped_cell";
    element.classList.toggle("skipped", labelKey === "skipped_cell");
    element.querySelectorAll("input").forEach((input, column) =>
      input.setAttribute("aria-label", t(labelKey, { row, column: column + 1 })));
  });
  moveTabStop(cursor.row, cursor.column);
}

const getRowToRemove = () => (cursor.row === getHeaderIndex() ? state.rows.findLastIndex((cells) => cells.length) : cursor.row);

// The cells are one stop for the Tab key; the arrow keys move among them.
function moveTabStop(row, column) {
  getInput(cursor.row, cursor.column)?.setAttribute("tabindex", -1);
  cursor = { row, column };
  getInput(row, column).tabIndex = 0;
  const rowNumber = getRowNumber(getRowToRemove());
  $("remove-row").textContent = rowNumber ? t("remove_row", { row: rowNumber })
    : t(isEmptyRow(getRowToRemove()) ? "remove_empty_row" : "remove_skipped_row");
  $("remove-column").textContent = t("remove_column", { column: getColumnNames()[column] || column + 1 });
}

function moveFocus(event, row, column) {
  const { selectionStart, selectionEnd, value } = event.target;
  const step = {
    ArrowUp: [-1, 0], ArrowDown: [1, 0], Enter: [1, 0],
    ArrowLeft: selectionStart === 0 && [0, -1], ArrowRight: selectionEnd === value.length && [0, 1],
  }[event.key];
  if (!step || event.isComposing || event.shiftKey) return;
  const next = getInput(shownIndices[shownIndices.indexOf(row) + step[0]], column + step[1]);
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.select();
}

function setCell(row, column, text) {
  if (row === getHeaderIndex()) state.keyedNames ??= getColumnNames();
  const cells = row === NAMES_INDEX ? getCells(row) : (state.rows[row] ??= []);
  while (cells.length < Math.max(column, getColumnNames().length)) cells.push("");
  cells[column] = text;
}

// Replaces each name in `newNames` wherever it is a key. A name that maps to null is deleted.
function replaceKeys(newNames) {
  const rekey = (byName) => Object.fromEntries(Object.entries(byName)
    .map(([name, value]) => [newNames.has(name) ? newNames.get(name) : name, value]).filter(([name]) => name !== null));
  state.roles = rekey(state.roles);
  state.objects = state.objects.map(rekey);
  for (const [field, value] of Object.entries(state.metadata)) {
    if (value?.constructor === Object) state.metadata[field] = rekey(value);
  }
}

// While two columns share a name, their roles and declared types stay under `state.keyedNames`.
function renameColumns() {
  const names = getColumnNames();
  const renames = (state.keyedNames ?? []).map((oldName, column) => [oldName, names[column]]).filter(([a, b]) => a !== b);
  if (renames.some(([, name]) => names.indexOf(name) !== names.lastIndexOf(name))) return;
  if (renames.length) replaceKeys(new Map(renames));
  state.keyedNames = null;
}

// Runs `edit` as one step of the history.
function editTable(edit) {
  recordEdit();
  edit();
  renameColumns();
  notifyChange(true);
}

// Several cells pasted into the corner are a new table; anywhere else they spread from that cell.
function pasteCells(event, row, column) {
  const text = event.clipboardData.getData("text/plain").replace(/\r/g, "").replace(/\n+$/, "");
  if (!/[\t\n]/.test(text)) return;
  event.preventDefault();
  if (!column && [shownIndices[0], getHeaderIndex()].includes(row)) return openPastedText(text);
  const targetRows = [...shownIndices.slice(0, shownIndices[0] === NAMES_INDEX ? 1 : 0), ...state.rows.keys()]
    .filter((index) => index >= row && getCells(index).length);
  editTable(() => text.split("\n").forEach((line, offset) => {
    const targetRow = targetRows[offset] ?? state.rows.length;
    line.split("\t").forEach((cell, index) => setCell(targetRow, column + index, cell));
  }));
}

const openPastedText = (text) => openFile(new File([text], t("pasted_table")));

function showPasting(isShown) {
  $("pasting").hidden = !isShown;
  $("show-paste").setAttribute("aria-expanded", isShown);
}

// Inserts `name` as a column at `column`, or removes that column if `name` is null.
function spliceColumn(column, name) {
  const headerIndex = getHeaderIndex();
  const splice = (cells, cell) => cells?.length > column && (name === null ? cells.splice(column, 1) : cells.splice(column, 0, cell));
  state.rows.forEach((cells, row) => row >= headerIndex && splice(cells, row === headerIndex ? name : ""));
  for (const names of [state.metadata.header, state.keyedNames, state.layout?.names]) splice(names, name);
}

function showLayout(layout) {
  const focusedRow = $("grid").contains(document.activeElement) ? cursor.row : null;
  const getHeader = () => JSON.stringify([getHeaderIndex(), getColumnNames()]);
  const oldHeader = getHeader();
  // A header with an emptied cell can look like a title, and must not move while it is being typed.
  if (focusedRow === getHeaderIndex() && state.layout && layout.headerIndex !== focusedRow) return;
  state.layout = layout;
  saveState();
  if (getHeader() === oldHeader) labelRows();
  else drawGrid();
}

// Shows each column's inferred role in the first option of its drop-down list.
export function showInferredRoles({ layout, columns }) {
  if (layout) showLayout(layout);
  $("grid").querySelectorAll("select").forEach((select, column) => {
    const name = getRoleKey(column);
    const role = !select.value && columns && (Object.hasOwn(columns, name) ? columns[name].role : "ignore");
    select.options[0].textContent = role ? t(`read_${role}`) : t("role_auto");
  });
}

export function showTableError({ error = "", rowIndex = getHeaderIndex(), column } = {}) {
  $("table-error").textContent = error;
  for (const input of $("grid").querySelectorAll("[aria-invalid]")) input.removeAttribute("aria-invalid");
  getInput(rowIndex, getColumnNames().indexOf(column))?.setAttribute("aria-invalid", true);
}

$("show-paste").onclick = () => {
  showPasting($("pasting").hidden);
  $("pasted").select();
};
$("use-pasted").onclick = () => openPastedText($("pasted").value);
$("add-row").onclick = () => {
  // Above any totals or notes, which are skipped only at the end.
  const lastDataRow = state.layout?.dataIndices.at(-1) ?? state.rows.length - 1;
  const footerRow = state.rows.findIndex((cells, row) => row > lastDataRow && cells.some(Boolean));
  const row = footerRow < 0 ? state.rows.length : footerRow;
  editTable(() => {
    state.rows.splice(row, 0, getColumnNames().map(() => ""));
    state.layout?.dataIndices.push(row);
  });
  getInput(row, 0)?.focus();
};
$("add-column").onclick = () => {
  const column = Math.max(getColumnNames().findLastIndex(Boolean), 0);  // Before the class column.
  editTable(() => spliceColumn(column, `A${column + 1}`));
  getInput(getHeaderIndex(), column)?.focus();
};
$("remove-row").onclick = () => {
  if (shownIndices.length <= 2) return;
  const row = getRowToRemove();
  editTable(() => {
    state.rows.splice(row, 1);
    if (row < state.layout?.headerIndex) state.layout.headerIndex--;
  });
};
$("remove-column").onclick = () => {
  if (getColumnCount() <= 2) return;
  editTable(() => {
    replaceKeys(new Map([[state.keyedNames?.[cursor.column] ?? getRoleKey(cursor.column), null]]));
    spliceColumn(cursor.column, null);
  });
};
onPick($("table-file"), ([file]) => openFile(file));
onDrop(document.body, ([file]) => $("problem").hidden || openFile(file));
onFileLoad(() => showPasting(false));
persistInput("pasted");
onChange((isNew) => isNew && drawGrid());
