// Step-through mode. Call startSteps(article) once for each article.tracer in the page.
// The script only adds elements and classes. The style sheet hides steps, in screen media only.
"use strict";

// `initialIndex` starts the mode at that frame, without scrolling. `onMove` receives the index of
// each frame that is displayed, and null when the mode ends.
function startSteps(article, { initialIndex = null, onMove = () => {} } = {}) {
  const labels = article.dataset;
  if (!labels.stepThrough || article.querySelector(":scope > .stepper")) return;

  // In pixels, in a window of 1280 × 720. The minimum is 14 pt.
  const FONT_SIZES = [32, 29, 26, 24, 21.4, 20, 18.7];
  const MIN_FONT_SIZE = FONT_SIZES.at(-1);
  // What stays on one page when a frame is too tall for the window.
  const PART_SELECTOR = "p, .equation, figure, pre, li, tbody > tr, .answer-space";
  const wideScreen = matchMedia("(min-width: 801px)");
  const getScreenScale = () => Math.max(0.8, Math.min(article.clientWidth / 1280, innerHeight / 720));
  const isOverflowing = (element) =>
    element.scrollHeight > element.clientHeight + 1 || element.scrollWidth > element.clientWidth + 1;

  const createElement = (tag, className, text = "") =>
    Object.assign(document.createElement(tag), { className, textContent: text });
  const createButton = (className, text, action) => {
    const button = Object.assign(createElement("button", className, text), { type: "button" });
    button.addEventListener("click", action);
    return button;
  };
  const getHeadingLevel = (element) => Number(/^H([1-6])$/.exec(element?.tagName)?.[1] ?? 0);

  const toggle = createButton("toggle", labels.stepThrough, () => setStepping(!isStepping()));
  const previous = createButton("previous", labels.previous, showPrevious);
  const next = createButton("next", labels.next, showNext);
  const position = createElement("span", "position");
  position.setAttribute("role", "status");
  const bar = createElement("div", "stepper");
  bar.append(toggle, previous, next, position);
  const title = article.querySelector(":scope > .subtitle") ?? article.querySelector("h1");
  title.after(bar);

  const sidebar = createElement("div", "in-view");
  const column = createElement("div", "frames");
  const stage = createElement("div", "stage");
  const breadcrumbs = createElement("p", "trail");
  const isStepping = () => article.classList.contains("stepping");
  let frames = null;
  let frameIndex = 0;
  let pageIndex = 0;
  let pageCount = 1;

  // Group the article's content into frames: one per step, and one per section of prose.
  function buildFrames() {
    const frameList = [];
    column.append(breadcrumbs);
    let table = null;
    let prose = null;
    let headings = [];
    while (bar.nextElementSibling) {
      const element = column.appendChild(bar.nextElementSibling);
      if (element.matches("[data-table]")) table = (element.content ?? element).querySelector(".table");
      if (element.matches("template, .page-break")) continue;
      if (element.matches(".step")) {
        // Headings directly before a step get no frame; they appear in the step's breadcrumbs.
        if (prose && [...prose.children].every(getHeadingLevel)) frameList.pop();
        frameList.push({ element, headings, table: element.matches(".has-data") ? table : null });
        prose = null;
      } else {
        if (!prose || (getHeadingLevel(element) && !getHeadingLevel(prose.lastElementChild))) {
          prose = column.appendChild(createElement("div", "prose"));
          frameList.push({ element: prose, headings, table: null });
        }
        prose.append(element);
      }
      for (const heading of [element, ...element.children].filter(getHeadingLevel)) {
        headings = [...headings.filter((ancestor) => getHeadingLevel(ancestor) < getHeadingLevel(heading)), heading];
      }
    }
    // Hiding a list item would renumber those after it.
    for (const list of column.querySelectorAll("ol")) {
      [...list.children].forEach((item, index) => { item.value = list.start + index; });
    }
    stage.append(sidebar, column);
    bar.after(stage);
    return frameList;
  }

  function showSidebar(frame, isShown) {
    const { rows = "", highlights = "[]", excerpts = "[]" } = frame.element.dataset;
    const tables = frame.element.querySelectorAll(".table");
    for (const index of JSON.parse(excerpts)) tables[index].classList.toggle("excerpt", isShown);
    sidebar.replaceChildren();
    if (!isShown) return;
    const table = sidebar.appendChild(frame.table.cloneNode(true));
    table.classList.remove("excerpt", "off-page");
    const current = new Set(rows.split(" "));
    const rowsByNumber = new Map();
    for (const row of table.querySelectorAll("tbody tr")) {
      row.classList.remove("off-page");
      row.setAttribute("aria-current", current.has(row.dataset.row));
      rowsByNumber.set(Number(row.dataset.row), row);
    }
    const legend = createElement("p", "legend");
    for (const [tone, column, numbers, meaning] of JSON.parse(highlights)) {
      for (const { cells } of numbers.map((number) => rowsByNumber.get(number))) {
        for (const cell of column === null ? cells : [cells[column]]) cell.dataset.tone = tone;
      }
      if (column) table.querySelectorAll("th")[column].dataset.tone = "inverse";
      if (meaning) legend.appendChild(createElement("span", "", meaning)).dataset.tone = tone;
    }
    if (legend.hasChildNodes()) sidebar.append(legend);
  }

  // Give `element` the largest of `sizes` at which `isFitting` holds, or else the last.
  function fitFontSize(element, sizes, isFitting) {
    return sizes.some((size) => {
      element.style.setProperty("--size", `${size * getScreenScale()}px`);
      return isFitting();
    });
  }

  // Return whether the table fits, if need be with only the current rows.
  function fitSidebar() {
    const table = sidebar.firstChild;
    sidebar.classList.remove("tight");
    const isNarrow = () => sidebar.offsetWidth <= 0.42 * stage.offsetWidth;
    if (fitFontSize(sidebar, FONT_SIZES.slice(2), () => !isOverflowing(table) && isNarrow())) return true;
    sidebar.classList.toggle("tight", isOverflowing(table));
    if (isOverflowing(table) && table.querySelector('[aria-current="true"]')) {
      for (const row of table.querySelectorAll('[aria-current="false"]')) row.classList.add("off-page");
    }
    return !isOverflowing(table);
  }

  // Return whether a column is marked. If so, keep only the first column and the marked ones.
  function removeUnmarkedColumns() {
    const isKept = [...sidebar.querySelectorAll("th")].map((cell, index) => !index || "tone" in cell.dataset);
    if (isKept.lastIndexOf(true) === 0) return false;
    for (const row of sidebar.querySelectorAll("tr")) {
      row.classList.remove("off-page");
      row.replaceChildren(...[...row.cells].filter((_, index) => isKept[index]));
    }
    return true;
  }

  // Scale each drawing with the text, so that its smallest label has at least the minimum size.
  function scaleDrawings(frame) {
    const fontSize = parseFloat(getComputedStyle(column).fontSize);
    for (const svg of frame.element.querySelectorAll("svg")) {
      const sizes = [...svg.querySelectorAll("text")].map((text) => text.getAttribute("font-size"));
      const minScale = MIN_FONT_SIZE * getScreenScale() / sizes.reduce((a, b) => Math.min(a, b), 15);
      svg.style.setProperty("--width", `${svg.getAttribute("width") * Math.max(fontSize / 15, minScale)}px`);
      svg.style.setProperty("--min-width", `${svg.getAttribute("width") * minScale}px`);
    }
  }

  function isTooWide(frame) {
    const isShrunk = (svg) => parseFloat(svg.style.getPropertyValue("--min-width")) > column.clientWidth;
    return [...frame.element.querySelectorAll("svg")].some(isShrunk) ||
      [...frame.element.querySelectorAll(".table, .equation")].some((part) => part.scrollWidth > part.clientWidth + 1);
  }

  // Display only the parts of `frame` from index `start` up to `end`.
  function showParts(frame, start, end) {
    frame.parts.forEach((part, index) => part.classList.toggle("off-page", index < start || index >= end));
    for (const container of frame.element.querySelectorAll(".table, .note, .columns > div, ul, ol")) {
      const parts = frame.parts.filter((part) => container.contains(part));
      container.classList.toggle("off-page", parts.length > 0 && parts.every((part) => part.matches(".off-page")));
    }
  }

  // Choose the font size of `frame`, and return the index of the first part on each of its pages.
  function paginateFrame(frame) {
    frame.parts ??= [...frame.element.querySelectorAll(PART_SELECTOR)].filter(
      (part) => !part.parentElement.closest(`.current :is(${PART_SELECTOR})`),
    );
    showParts(frame, 0, Infinity);
    showSidebar(frame, Boolean(frame.table));
    if (!wideScreen.matches || !article.checkVisibility()) return [0];
    stage.style.setProperty("--height", `${innerHeight - bar.offsetHeight}px`);
    const fitColumn = (sizes, isFitting) => fitFontSize(column, sizes, () => {
      scaleDrawings(frame);
      return !isTooWide(frame) && isFitting();
    });
    const isSidebarFitting = () => fitSidebar() && fitColumn([MIN_FONT_SIZE], () => true);
    if (frame.table) {
      const isEmpty = frame.parts.every((part) => part.closest(".excerpt"));
      if (isEmpty || !(isSidebarFitting() || (removeUnmarkedColumns() && isSidebarFitting()))) {
        showSidebar(frame, false);
      }
    }
    if (fitColumn(FONT_SIZES, () => !isOverflowing(column))) return [0];
    fitColumn(FONT_SIZES.slice(-3), () => true);
    const starts = [0];
    for (let end = 2; end <= frame.parts.length; end++) {
      showParts(frame, starts.at(-1), end);
      if (column.scrollHeight <= column.clientHeight + 1) continue;
      // A sentence that introduces a table or an equation moves with it.
      const isIntroduced = end - 2 > starts.at(-1) && frame.parts[end - 2].matches("p") && !frame.parts[end - 1].matches("p");
      starts.push(end - (isIntroduced ? 2 : 1));
    }
    return starts;
  }

  function showFrame(requestedIndex, requestedPage = 0, shouldScroll = true) {
    frames[frameIndex]?.element.classList.remove("current");
    frameIndex = requestedIndex;
    const frame = frames[frameIndex];
    frame.element.classList.add("current");
    const frameLevel = getHeadingLevel(frame.element.firstElementChild) || Infinity;
    const ancestors = frame.headings.filter((heading) => getHeadingLevel(heading) < frameLevel);
    breadcrumbs.replaceChildren(...ancestors.map((heading) => {
      const crumb = createElement("span", "crumb");
      crumb.setAttribute("role", "heading");
      crumb.setAttribute("aria-level", getHeadingLevel(heading));
      crumb.append(...heading.cloneNode(true).childNodes);
      return crumb;
    }));
    const starts = paginateFrame(frame);
    pageCount = starts.length;
    pageIndex = Math.min(requestedPage, pageCount - 1);
    showParts(frame, starts[pageIndex], starts[pageIndex + 1] ?? Infinity);
    const firstRow = sidebar.querySelector('[aria-current="true"]');
    if (firstRow) sidebar.firstChild.scrollTop = firstRow.offsetTop - 2 * firstRow.offsetHeight;
    position.textContent = labels.position.replace("{number}", frameIndex + 1).replace("{total}", frames.length) +
      (pageCount > 1 ? ` (${pageIndex + 1}/${pageCount})` : "");
    // The `disabled` attribute would remove the keyboard focus.
    previous.setAttribute("aria-disabled", frameIndex === 0 && pageIndex === 0);
    next.setAttribute("aria-disabled", frameIndex === frames.length - 1 && pageIndex === pageCount - 1);
    onMove(frameIndex);
    if (!shouldScroll) return;
    const overlap = bar.getBoundingClientRect().bottom - stage.getBoundingClientRect().top;
    if (wideScreen.matches) article.scrollIntoView();
    else if (overlap > 0) window.scrollBy(0, -overlap);
  }

  function showNext() {
    if (pageIndex < pageCount - 1) showFrame(frameIndex, pageIndex + 1);
    else if (frameIndex < frames.length - 1) showFrame(frameIndex + 1);
  }

  function showPrevious() {
    if (pageIndex > 0) showFrame(frameIndex, pageIndex - 1);
    else if (frameIndex > 0) showFrame(frameIndex - 1, Infinity);
  }

  function handleResize() {
    if (!article.isConnected) removeEventListener("resize", handleResize);
    else if (article.checkVisibility() && (wideScreen.matches || pageCount > 1)) showFrame(frameIndex, pageIndex, false);
  }

  function setStepping(isOn, shouldScroll = true) {
    frames ??= buildFrames();
    article.classList.toggle("stepping", isOn);
    toggle.textContent = isOn ? labels.showAll : labels.stepThrough;
    document[isOn ? "addEventListener" : "removeEventListener"]("keydown", handleKeyDown);
    window[isOn ? "addEventListener" : "removeEventListener"]("resize", handleResize);
    if (isOn) showFrame(Math.min(frameIndex, frames.length - 1), 0, shouldScroll);
    else if (frameIndex > 0) frames[frameIndex].element.scrollIntoView();
    if (isOn) return;
    toggle.focus({ preventScroll: true });
    onMove(null);
  }

  function handleKeyDown(event) {
    if (!article.isConnected) return document.removeEventListener("keydown", handleKeyDown);
    if (!article.checkVisibility()) return;
    const { target } = event;
    const isTyping = target.isContentEditable || target.closest?.("input, textarea, select");
    const isScrollable = target.matches?.(".table, figure, .equation") && target.scrollWidth > target.clientWidth;
    const isInOtherArticle = (target.closest?.("article.tracer") ?? article) !== article;
    const hasModifier = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (isTyping || isScrollable || isInOtherArticle || hasModifier) return;
    if (event.key === "ArrowRight") showNext();
    else if (event.key === "ArrowLeft") showPrevious();
    else if (event.key === "Escape") setStepping(false);
    else return;
    event.preventDefault();
  }

  if (initialIndex !== null) {
    frameIndex = Math.max(0, initialIndex);
    setStepping(true, false);
  }
}
