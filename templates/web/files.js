// Choosing, dropping and saving files.

import { createButton, createElement, t } from "./page.js";
import { fetchFiles } from "./requests.js";

export function saveFile(file) {
  const link = createElement("a", { href: URL.createObjectURL(file), download: file.name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// Resolves to {path, blob} with a copy of `file`, which stays readable if the original is moved or edited.
export async function copyFile(file) {
  try {
    return { path: file.name.normalize(), blob: new Blob([await file.arrayBuffer()]) };
  } catch {
    throw { error: t("unreadable_file", { name: file.name }) };
  }
}

// Resolves to {files, warnings, isSet} for the members of `file` if it is a zip, or else for `file` itself.
export async function expandFile(file) {
  if (!/\.zip$/i.test(file.path)) return { files: [file], warnings: [] };
  return fetchFiles("unzip", {}, { files: [{ field: "papers", ...file }] });
}

export const createFileChip = (name, onRemove) => createElement("li", { className: "chip" }, name,
  createButton("×", onRemove, { className: "remove", "aria-label": t("remove_file", { name }) }));

export function onDrop(container, handleFiles) {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  container.addEventListener("dragover", (event) => {
    if (!hasFiles(event) || event.defaultPrevented) return;
    event.preventDefault();
    container.classList.add("dropping");
  });
  container.addEventListener("dragleave", () => container.classList.remove("dropping"));
  container.addEventListener("drop", (event) => {
    if (!hasFiles(event) || event.defaultPrevented) return;
    event.preventDefault();
    for (const element of document.querySelectorAll(".dropping")) element.classList.remove("dropping");
    handleFiles([...event.dataTransfer.files]);
  });
}

export function onPick(input, handleFiles) {
  input.addEventListener("change", () => {
    if (input.files.length) handleFiles([...input.files]);
    input.value = "";
  });
}
