// The progress on each problem that has been practised, and the queue of its requests.

import { fetchJson } from "./requests.js";
import { buildProblem, getProblemKey } from "./state.js";
import { openRecord } from "./storage.js";

const sessions = new Map();
const listeners = [];

export const onSessionChange = (listener) => listeners.push(listener);

// Returns the session of the page's problem.
export function getSession() {
  const problem = buildProblem();
  const key = getProblemKey(problem);
  if (!sessions.has(key)) sessions.set(key, new PracticeSession(key));
  return Object.assign(sessions.get(key), { problem });
}

// Requests run one after another, since each answer is marked after the lines before it.
// They finish even if the page moves on to another problem.
class PracticeSession {
  progress = null;  // Stored: {done, drafts, hints, report}.
  view = null;  // The last reply's {statement, blanks, left}.
  pendingNames = new Set();
  failures = new Map();  // By the blank's name, or null for a refresh: {reply, retry}.
  #record;
  #queue;

  constructor(key) {
    const defaults = { done: [], drafts: {}, hints: {}, report: "" };
    this.#queue = openRecord(`practice ${key}`, defaults, () => this.refresh()).then((record) => {
      [this.#record, this.progress] = [record, record.data];
    });
  }

  save() {
    this.#record.save();
  }

  notify() {
    for (const listener of listeners) listener(this);
  }

  refresh() {
    return this.submit({ name: null });
  }

  // Queues `action`: {name, answer} or {name, reveal}.
  submit(action) {
    if (action.name !== null && this.pendingNames.has(action.name)) return this.#queue;
    this.pendingNames.add(action.name);
    this.failures.delete(action.name);
    this.notify();
    return this.#enqueue(async () => {
      try {
        const done = this.progress.done.map(({ line }) => line);
        this.#applyReply(action, await fetchJson("practise", { problem: this.problem, done, ...action }));
      } catch (reply) {
        this.failures.set(action.name, { reply, retry: () => this.submit(action) });
      }
      this.pendingNames.delete(action.name);
    });
  }

  // Merges `fields` into the stored progress, after the queued requests.
  update(fields) {
    return this.#enqueue(() => {
      Object.assign(this.progress, fields);
      this.save();
    });
  }

  #enqueue(job) {
    this.#queue = this.#queue.then(job);
    return this.#queue.then(() => this.notify());
  }

  #applyReply({ name, reveal = false }, { line, working, hint, ...view }) {
    const { done, drafts, hints } = this.progress;
    this.view = { ...this.view, ...view };
    if (name === null) return;
    if (line) {
      done.push({ line, working, isShown: reveal });
      delete drafts[name];
      delete hints[name];
    } else if (hint) hints[name] = hint;
    this.save();
  }
}
