// Shared helpers: translation, element creation and confirmation.

export const pageData = JSON.parse(document.getElementById("facts").textContent);
export const lang = document.documentElement.lang;
export const $ = (id) => document.getElementById(id);

export function t(key, values = {}) {
  const pattern = (values.count === 1 && pageData.words[`${key}_one`]) || pageData.words[key];
  return pattern.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export const formatNumber = (value) => value.toLocaleString(lang, { maximumFractionDigits: 2, useGrouping: false });

// Returns the number in `text`, whose decimal mark is a point or a comma, or NaN.
export const parseNumber = (text) => (/^\s*\d+([.,]\d{0,2})?\s*$/.test(text) ? Number(text.replace(",", ".")) : NaN);

// Children that are strings become text, never markup. Falsy children are omitted.
export function createElement(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  element.append(...children.filter(Boolean));
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") element.setAttribute(name, value);
    else element[name] = value;
  }
  return element;
}

export const createButton = (label, onclick, properties = {}) =>
  createElement("button", { type: "button", className: "button", onclick, ...properties }, ...[label].flat());

// Returns a keydown handler that calls `action` on Enter. It returns nothing, since `false` would cancel the key.
export const createEnterHandler = (action) => (event) => {
  if (event.key === "Enter" && !event.isComposing) action();
};

export const createOptions = (entries) => entries.map(([value, label]) => createElement("option", { value }, label));

// Replaces the children of `container`. The control with the same `data-key` keeps the focus and what is being typed.
export function redraw(container, ...children) {
  const oldControl = container.contains(document.activeElement) && document.activeElement;
  container.replaceChildren(...children.filter(Boolean));
  if (!oldControl) return;
  const control = [...container.querySelectorAll("[data-key]")].find(({ dataset }) => dataset.key === oldControl.dataset.key);
  (control ?? container.closest("[tabindex]"))?.focus({ preventScroll: true });
  if (control?.type !== "text" || oldControl.type !== "text") return;
  control.value = oldControl.value;
  control.setSelectionRange(oldControl.selectionStart, oldControl.selectionEnd);
}

// Sets `html` as the content of `container`. Only for server articles, whose cells are escaped.
export function showArticle(container, html) {
  container.innerHTML = html;
  const title = container.querySelector("h1");
  if (title?.textContent) title.setAttribute("aria-level", 2);
  else title?.remove();
  return container.firstElementChild;
}

// Resolves to whether the user answers `question` with the button `actionLabel`.
export function confirmAction(question, actionLabel) {
  $("confirm-question").textContent = question;
  $("confirm-action").textContent = actionLabel;
  $("confirm").showModal();
  return new Promise((resolve) => {
    $("confirm").onclose = () => resolve(false);
    $("confirm-cancel").onclick = () => $("confirm").close();
    $("confirm-action").onclick = () => {
      resolve(true);
      $("confirm").close();
    };
  });
}

export const isTextField = (element) => element.matches("textarea, select, input:not([type=checkbox], [type=radio], [type=file])");
