// The link that reproduces the problem. It is in the URL's fragment, which a browser never sends.

import { replaceTable } from "./history.js";
import { $, lang, pageData, t } from "./page.js";
import { buildProblem, onChange, ROLES, state, upgradeTable } from "./state.js";

const MAX_LINK_BYTES = 6000;
const isLoopback = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);

function buildLink() {
  const bytes = new TextEncoder().encode(JSON.stringify(buildProblem()));
  if (bytes.length > MAX_LINK_BYTES) return null;
  return `${location.origin}${location.pathname}?lang=${lang}#problem=${btoa(String.fromCharCode(...bytes))}`;
}

function loadLinkedProblem(encoded) {
  const bytes = Uint8Array.from(atob(decodeURIComponent(encoded)), (character) => character.charCodeAt(0));
  const problem = upgradeTable(JSON.parse(new TextDecoder().decode(bytes)));
  const rows = problem.rows.map((cells) => cells.map((cell) => String(cell ?? "")));
  const { header = [], sheets = [], remarks = [] } = problem.metadata;
  const isValid = [header, sheets, remarks].every(Array.isArray) && header.every((name) => typeof name === "string")
    && remarks.every(Boolean) && Object.values(problem.roles).every((role) => ROLES.includes(role));
  if (!isValid || !rows.some((cells) => cells.length)) throw new RangeError("invalid table in link");
  const [options, reading] = [structuredClone(state.options), { ...problem.reading }];
  for (const field of pageData.algorithms[problem.algorithm].options) {
    const value = problem.options?.[field.name] ?? reading[field.name] ?? "";
    const store = field.isReading ? reading : (options[field.isShared ? "shared" : problem.algorithm] ??= {});
    store[field.name] = field.kind === "lines" ? [value].flat().join("\n") : value;
  }
  const objects = problem.objects.map((object) => ({ ...object }));
  Object.assign(state, { tab: "solve", stepIndex: null });
  replaceTable({ rows, metadata: { ...problem.metadata }, reading, roles: { ...problem.roles }, objects }, { algorithm: problem.algorithm, options });
}

// Loads the problem in the page's URL, if there is one.
export function openLink() {
  const encoded = /^#problem=(.*)/.exec(location.hash)?.[1];
  if (encoded === undefined) return;
  history.replaceState(null, "", location.pathname + location.search);
  try {
    loadLinkedProblem(encoded);
    $("broken-link").hidden = true;
  } catch {
    $("broken-link").hidden = false;
  }
}

$("dismiss-link").onclick = () => {
  $("broken-link").hidden = true;
};
$("copy").onclick = () => {
  $("link").select();
  // The newer clipboard interface is missing on a classroom's plain http.
  if (document.execCommand("copy")) $("link-help").textContent = t("copied");
};
$("loopback-note").hidden = !isLoopback;
onChange(() => {
  const url = buildLink();
  $("link").value = url ?? "";
  $("link").disabled = $("copy").disabled = !url;
  $("link-help").textContent = t(url ? "link_help" : "link_too_long");
});
