// Browser storage: Web Storage for each tab's problem, and IndexedDB for files, marks and progress.

import { $, t } from "./page.js";

const STORE_NAME = "records";
const channel = new BroadcastChannel("tracer");
const database = new Promise((resolve, reject) => {
  const request = indexedDB.open("tracer");
  request.onupgradeneeded = () => request.result.createObjectStore(STORE_NAME);
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

function showStorageWarning() {
  $("storage-warning").textContent = t("storage_failed");
}

// Each tab has its own value; a new tab starts from the last one written.
export function readTabValue(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? localStorage.getItem(key));
  } catch {
    return null;
  }
}

export function writeTabValue(key, json) {
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(key, json);
  } catch {
    showStorageWarning();
  }
}

async function runTransaction(mode, sendRequest) {
  try {
    const transaction = (await database).transaction(STORE_NAME, mode);
    const request = sendRequest(transaction.objectStore(STORE_NAME));
    transaction.commit();
    await new Promise((resolve, reject) => Object.assign(transaction, { oncomplete: resolve, onabort: reject }));
    return request.result;
  } catch {
    showStorageWarning();
  }
}

// Resolves to {data, save} for the record `key`. When another tab saves it, `data` is updated and `onUpdate` is called.
export async function openRecord(key, defaults, onUpdate) {
  const readRecord = () => runTransaction("readonly", (store) => store.get(key));
  const data = { ...structuredClone(defaults), ...await readRecord() };
  channel.addEventListener("message", async (event) => {
    if (event.data !== key) return;
    Object.assign(data, await readRecord());
    onUpdate();
  });
  async function save() {
    await runTransaction("readwrite", (store) => store.put(data, key));
    channel.postMessage(key);
  }
  return { data, save };
}
