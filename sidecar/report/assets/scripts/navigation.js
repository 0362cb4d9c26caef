// Moves between places: it follows links and the browser's history, and keeps the focus and the graph in view.
import { byId, isInView } from "./dom.js";
import { completed, readPlace } from "./place.js";

const REBUILT = "#labels, #details, #crumbs, #matches, #empty";

let showPlace;
const leftFrom = new Map(); // For each address, the control by which the reader left it.

// Describes a control so that it can be found again after its part of the page has been rebuilt.
const traceOf = (node) => ({ node, part: node.closest(REBUILT), name: node.dataset.name });

function retraced({ node, part, name }) {
  if (node.isConnected) return node;
  return [...part.querySelectorAll("[data-name]")].find((each) => each.dataset.name === name);
}

// Focuses the first control that can be seen, in the order of their nearness to what the reader was doing.
// If none can, the page scrolls as little as it must, and not back from a graph that it has just `revealed`.
function keepFocus(trace, revealed) {
  const chosen = document.querySelector("#labels [aria-current]");
  const heading = document.querySelector("#details h3");
  const next = trace.part === byId("details") ? [heading, chosen] : [chosen, heading];
  const candidates = [retraced(trace), ...next, byId("crumbs").lastElementChild].filter(Boolean);
  const target = candidates.find(isInView) ?? (revealed ? (chosen ?? heading) : candidates[0]);
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: "nearest" });
}

function revealGraph() {
  if (isInView(byId("stage"))) return;
  byId("explorer").scrollIntoView({ block: "start" });
  byId("stage").scrollIntoView({ block: "nearest" });
}

// Goes to an address. With `reveals`, the page scrolls to the graph.
export function go(address, { reveals = false, from = document.activeElement } = {}) {
  const trace = traceOf(from);
  leftFrom.set(location.hash, trace);
  if (address !== location.hash) history.pushState(null, "", address);
  readPlace();
  showPlace();
  if (reveals) revealGraph();
  if (from !== document.body) keepFocus(trace, reveals);
}

function followLink(event) {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  for (const earlier of document.querySelectorAll(".steps [aria-current]")) earlier.ariaCurrent = null;
  if (link.closest(".steps")) link.ariaCurrent = "step";
  go(completed(link.getAttribute("href")), { reveals: !link.closest("#labels"), from: link });
}

function jump(event) {
  const selector = event.target.closest("[data-jump]")?.dataset.jump;
  const target = selector && document.querySelector(selector);
  if (!target) return;
  if (target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
  if (!isInView(target)) target.scrollIntoView({ block: "start" });
}

// The browser restores the scroll position after Back and a reload. A link that is opened afresh needs it done.
function followHistory() {
  const trace = leftFrom.get(location.hash);
  readPlace();
  showPlace();
  if (trace) (retraced(trace) ?? byId("crumbs").lastElementChild).focus({ preventScroll: true });
  else if (namesCode()) revealGraph();
}

const namesCode = () => /[#&](view|select)=/.test(location.hash);

export function startNavigation(show) {
  showPlace = show;
  document.addEventListener("click", followLink);
  document.addEventListener("click", jump);
  addEventListener("popstate", followHistory);
  readPlace();
  showPlace();
  if (namesCode() && performance.getEntriesByType("navigation")[0]?.type === "navigate") revealGraph();
}
