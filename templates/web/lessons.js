// Lessons and exams: the editor, its attachments, the preview and the downloads.

import { copyFile, createFileChip, expandFile, onDrop, onPick, saveFile } from "./files.js";
import { $, confirmAction, createButton, createElement, createOptions, lang, pageData, showArticle, t } from "./page.js";
import { createJobQueue, createLatestRunner, fetchDownload, fetchJson, runJob } from "./requests.js";
import { connectSetForm } from "./set-form.js";
import { persistInput, state } from "./state.js";
import { openRecord } from "./storage.js";
import { onTabShow } from "./tabs.js";

const DEBOUNCE_MS = 700;
const DEFAULT_LESSON = "midterm";
// `drafts` has {text, original} by file name, so opening another lesson discards no edit.
const lessons = await openRecord("lessons", { name: null, drafts: {} }, showLesson);
// Each lesson has its own files, since two lessons may give one name to different tables.
const attachments = await openRecord("lesson-attachments", { byLesson: {} }, showLesson);
const queueJob = createJobQueue();
const runPreview = createLatestRunner($("lesson-preview"), $("lesson-error"));
const runOpen = createLatestRunner($("lesson-editor"), $("lesson-open-error"));
let stepIndex = null;

const getFileName = (bundledName) => `${bundledName}.${lang}.md`;
const getDraft = () => lessons.data.drafts[lessons.data.name];
const getStem = () => lessons.data.name.replace(/\.md$/, "");
const listAttachments = (name = lessons.data.name) => attachments.data.byLesson[name] ?? [];
const listUploads = () => listAttachments().map((file) => ({ field: "attachments", ...file }));
const buildRequest = () =>
  ({ name: lessons.data.name, text: getDraft().text, edition: $("edition").value, seed: Math.trunc($("versions-seed").value) });

function selectLine(number) {
  const lines = $("lesson-text").value.split("\n");
  const start = lines.slice(0, number - 1).reduce((offset, line) => offset + line.length + 1, 0);
  $("lesson-text").setSelectionRange(start, start);
  $("lesson-text").focus();  // This scrolls to the caret.
  $("lesson-text").setSelectionRange(start, start + (lines[number - 1] ?? "").length);
}

function updatePreview(delay = 0) {
  for (const id of ["lesson-download-error", "versions-error"]) $(id).replaceChildren();
  $("restore-lesson").hidden = getDraft().text === getDraft().original;
  runPreview(async (signal) => {
    $("lesson-error-line").replaceChildren();
    try {
      const { html, isExam } = await fetchJson("lesson/preview", buildRequest(), { files: listUploads(), signal });
      $("lesson-preview").hidden = false;
      $("versions").hidden = !isExam;
      const article = showArticle($("lesson-preview"), html);
      if (!isExam) window.startSteps(article, { initialIndex: stepIndex, onMove: (index) => { stepIndex = index; } });
    } catch (reply) {
      signal.throwIfAborted();
      $("lesson-preview").hidden = true;
      if (reply.line) $("lesson-error-line").append(createButton(t("go_to_line", reply), () => selectLine(reply.line)));
      throw reply;
    }
  }, delay);
}

function showLesson() {
  if (state.tab !== "lessons") return;
  if (!getDraft()) return openBundledLesson(DEFAULT_LESSON);
  const bundled = Object.entries(pageData.lessons).map(([name, title]) => [getFileName(name), title]);
  const own = Object.keys(lessons.data.drafts).filter((name) => !new Map(bundled).has(name)).map((name) => [name, name]);
  const createGroup = (key, entries) => (entries.length ? [createElement("optgroup", { label: t(key) }, ...createOptions(entries))] : []);
  $("lesson").replaceChildren(...createGroup("own_lessons", own), ...createGroup("bundled_lessons", bundled));
  $("lesson").value = lessons.data.name;
  if ($("lesson-text").value !== getDraft().text) $("lesson-text").value = getDraft().text;
  $("attachments").replaceChildren(...listAttachments().map((file) => createFileChip(file.path, () => {
    setAttachments(lessons.data.name, listAttachments().filter((other) => other !== file));
    showLesson();
  })));
  updatePreview();
}

function setAttachments(name, files) {
  attachments.data.byLesson[name] = files;
  attachments.save();
}

// Adds `files` to the lesson `name`. Each replaces any file with the same path.
const addAttachments = (name, files) =>
  setAttachments(name, [...listAttachments(name).filter(({ path }) => !files.some((file) => file.path === path)), ...files]);

// Selects the draft `name`. If `text` is given, it replaces that draft.
function selectLesson(name, text) {
  if (text !== undefined) lessons.data.drafts[name] = { text, original: text };
  [lessons.data.name, stepIndex] = [name, null];
  lessons.save();
  showLesson();
}

const openBundledLesson = (name) =>
  runOpen(async (signal) => selectLesson(getFileName(name), (await fetchJson(`lessons/${name}`, null, { signal })).text));

async function decodeText({ path, blob }) {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  const encoding = { 255: "utf-16le", 254: "utf-16be" }[bytes[0]] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    throw { error: t("lesson_not_unicode", { name: path }) };
  }
}

// Opens `source` as a lesson with `otherFiles`. In a zip, their paths are relative to the lesson's directory.
async function openLesson(source, otherFiles) {
  const [, directory, name] = /^(.*\/|)(.*)$/s.exec(source.path);
  const [text, draft] = [await decodeText(source), lessons.data.drafts[name]];
  const losesEdits = draft && ![draft.original, text].includes(draft.text);
  if (losesEdits && !await confirmAction(t("confirm_replace_lesson", { name }), t("replace_lesson"))) return;
  addAttachments(name, otherFiles.map(({ path, blob }) => ({ path: path.startsWith(directory) ? path.slice(directory.length) : path, blob })));
  selectLesson(name, text);
}

// Opens each Markdown file among `droppedFiles` as a lesson. Without one, attaches the files to the current lesson.
const addFiles = (droppedFiles) => queueJob($("lesson-files").parentElement, $("lesson-open-error"), async () => {
  const currentName = lessons.data.name;
  const files = (await Promise.all(droppedFiles.map(async (file) => (await expandFile(await copyFile(file))).files))).flat();
  const sources = files.filter(({ path }) => /\.(md|markdown)$/i.test(path));
  for (const source of sources.toReversed()) await openLesson(source, files.filter((file) => !sources.includes(file)));
  if (sources.length) return;
  addAttachments(currentName, files);
  showLesson();
});

$("lesson").onchange = () => {
  const name = $("lesson").value;
  if (lessons.data.drafts[name]) runOpen(() => selectLesson(name));
  else openBundledLesson(name.split(".")[0]);
};
$("lesson-text").oninput = () => {
  if (!getDraft()) return;
  getDraft().text = $("lesson-text").value;
  lessons.save();
  updatePreview(DEBOUNCE_MS);
};
$("restore-lesson").onclick = async () => {
  if (await confirmAction(t("confirm_restore_lesson"), t("restore_lesson"))) selectLesson(lessons.data.name, getDraft().original);
};
$("save-lesson").onclick = () => saveFile(new File([getDraft().text], lessons.data.name));
for (const button of $("lesson-downloads").querySelectorAll("[data-format]")) {
  button.onclick = () => runJob(button, $("lesson-download-error"), async () => {
    const request = { ...buildRequest(), format: button.dataset.format };
    saveFile(await fetchDownload("lesson/download", request, `${getStem()}.${request.edition}`, { files: listUploads() }));
  });
}
persistInput("edition");
for (const id of ["edition", "versions-seed"]) $(id).addEventListener("change", () => updatePreview());
connectSetForm("versions", (settings, files) =>
  fetchDownload("lesson/versions", { ...buildRequest(), ...settings }, getStem(), { files: [...listUploads(), ...files] }));
onPick($("lesson-files"), addFiles);
onDrop($("lessons"), addFiles);
onTabShow(showLesson);
