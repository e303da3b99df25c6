// Requests to the server, and the display of their errors. web/protocol.py describes the format.

import { createButton, lang, pageData, t } from "./page.js";

// Sends `body`, then the contents of `files`, each a {field, path, blob}.
// Throws an error reply as received: {error, row?, column?, option?, line?, canRetry?}.
async function sendRequest(path, body, { files = [], signal } = {}, readResponse) {
  const index = files.map(({ field, path, blob }) => ({ field, path, size: blob.size }));
  if (index.reduce((total, { size }) => total + size, 0) > pageData.maxUploadBytes) throw { error: t("too_large") };
  const encodeBody = () => (files.length
    ? new Blob([JSON.stringify({ ...body, files: index }), "\n", ...files.map(({ blob }) => blob)]) : JSON.stringify(body));
  const options = body && { method: "POST", body: body instanceof FormData ? body : encodeBody() };
  let response;
  try {
    response = await fetch(`${path}?lang=${lang}`, { ...options, signal });
    if (response.ok) return await readResponse(response);
  } catch {
    throw { error: t("offline"), canRetry: true };
  }
  const reply = await response.json().catch(() => ({ error: t(response.status === 413 ? "too_large" : "failed") }));
  throw { ...reply, canRetry: response.status >= 500 };
}

export const fetchJson = (path, body, options) => sendRequest(path, body, options, (response) => response.json());

// Resolves to the reply's JSON, with a `blob` in each of its `files`.
export const fetchFiles = (path, body, options) => sendRequest(path, body, options, async (response) => {
  const content = await response.arrayBuffer();
  let offset = new Uint8Array(content).indexOf("\n".charCodeAt()) + 1;
  const reply = JSON.parse(new TextDecoder().decode(content.slice(0, offset)));
  return { ...reply, files: reply.files.map(({ path, size }) => ({ path, blob: new Blob([content.slice(offset, offset += size)]) })) };
});

// Resolves to a File whose name is `stem` with the extension that the server gives.
export const fetchDownload = (path, body, stem, options) => sendRequest(path, body, options, async (response) =>
  new File([await response.blob()], stem + /filename="tracer(.*)"/.exec(response.headers.get("Content-Disposition"))[1]));

// Shows `reply` in `element`, with a button that calls `retry` if another attempt may succeed.
export function showError(element, reply, retry) {
  element.replaceChildren(reply.error ?? t("failed"));
  if (reply.canRetry && retry) element.append(" ", createButton(t("retry"), retry, { className: "button retry" }));
  if (!reply.error) throw reply;  // A defect in the page.
}

// Runs `job` unless `control` is busy, and shows any error in `errorElement`.
export async function runJob(control, errorElement, job) {
  if (control.getAttribute("aria-busy") === "true") return;
  control.setAttribute("aria-busy", true);
  errorElement.replaceChildren();
  try {
    await job();
  } catch (reply) {
    showError(errorElement, reply, () => runJob(control, errorElement, job));
  } finally {
    control.removeAttribute("aria-busy");
  }
}

// Returns a function like `runJob` that runs each job after the earlier ones, so that no dropped file is ignored.
export function createJobQueue() {
  let queue = Promise.resolve();
  return function queueJob(control, errorElement, job) {
    errorElement.replaceChildren();
    queue = queue.then(async () => {
      control.setAttribute("aria-busy", true);
      await job();
    }).catch((reply) => showError(errorElement, reply, () => queueJob(control, errorElement, job)))
      .catch(reportError).finally(() => control.removeAttribute("aria-busy"));
  };
}

// Returns a function that runs `job(signal)` after a delay, and aborts the one that it ran before.
// `busyElement` is marked until the last job ends, and `errorElement` shows its error.
export function createLatestRunner(busyElement, errorElement) {
  let controller;
  return async function runLatest(job, delay = 0) {
    controller?.abort();
    const { signal } = (controller = new AbortController());
    busyElement.setAttribute("aria-busy", true);
    if (delay) await new Promise((resolve) => setTimeout(resolve, delay));
    if (signal.aborted) return;
    errorElement.replaceChildren();
    try {
      await job(signal);
    } catch (reply) {
      if (!signal.aborted) showError(errorElement, reply, () => runLatest(job));
    } finally {
      if (!signal.aborted) busyElement.removeAttribute("aria-busy");
    }
  };
}
