// The search box and its list of matches. The arrow keys move through them, and `/` comes here from anywhere.
import { byId, counted } from "./dom.js";
import { isFilteredOut } from "./filters.js";
import { files } from "./model.js";
import { paged, row } from "./rows.js";
import { search } from "./search.js";

const MATCHES_SHOWN = 30;
const MORE_MATCHES = 200;

const omittedSymbols = files.reduce((sum, file) => sum + file.symbolsLeftOut, 0);

export const closeFinder = () => (byId("results").hidden = true);

function showMatches() {
  const text = byId("search").value.trim();
  const matches = search(text);
  const filteredOut = new Set(matches.filter(isFilteredOut));
  const sentences = [
    matches.length ? `${counted(matches.length, "match", "matches")}.` : "No file or symbol has such a name.",
    matches.length > MATCHES_SHOWN && `The best ${MATCHES_SHOWN} come first, and a button below shows more.`,
    filteredOut.size && `A filter keeps ${filteredOut.size.toLocaleString("en")} off the graph, unless you choose it.`,
    omittedSymbols && `The report omits ${counted(omittedSymbols, "symbol")}, which were not searched.`,
  ];
  const toRow = (item) => row(item, { remarks: [filteredOut.has(item) && "filtered out"] });
  byId("result-count").textContent = sentences.filter(Boolean).join(" ");
  byId("matches").replaceChildren(...paged(matches, toRow, MATCHES_SHOWN, MORE_MATCHES));
  byId("results").hidden = !text;
  byId("results").scrollTop = 0;
}

function steer(event) {
  const stops = [byId("search"), ...byId("matches").children];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    if (byId("results").hidden) showMatches();
    else stops[stops.indexOf(document.activeElement) + step]?.focus();
  } else if (event.key === "Enter" && event.target === byId("search")) {
    stops[1]?.click();
  } else if (event.key === "Escape" && !byId("results").hidden) {
    byId("search").focus();
    closeFinder();
  } else return;
  event.preventDefault();
}

function closeOnLeaving(event) {
  if (!event.target.closest("#finder")) closeFinder();
}

byId("search").addEventListener("input", showMatches);
byId("search").addEventListener("click", showMatches);
byId("finder").addEventListener("keydown", steer);
document.addEventListener("pointerdown", closeOnLeaving, { capture: true });
document.addEventListener("focusin", closeOnLeaving);
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, select")) return;
  event.preventDefault();
  byId("search").focus();
  byId("search").select();
});
