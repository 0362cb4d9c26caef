// Says what the graph shows and what it leaves out, and why a view is empty.
import { byId, counted, element } from "./dom.js";
import { clearFilters } from "./filters.js";
import { CONTENTS, project } from "./model.js";

export function showCaption(scene) {
  const { view, nodes, total, filteredOut, allGuests } = scene;
  const own = nodes.filter((item) => item.parent === view).length;
  const guests = nodes.length - own;
  const all = counted(total, ...CONTENTS[view.level]);
  const sentences = [
    own < total ? `Showing ${own} of ${all}, sized by PageRank; search and the list reach the rest.` : `Showing ${all}, sized by PageRank.`,
    filteredOut && `The filters hide ${filteredOut.toLocaleString("en")} more.`,
    view.symbolsLeftOut && `The report omits ${view.symbolsLeftOut} more.`,
    view === project
      ? guests < allGuests.length && `${guests} of the session's ${counted(allGuests.length, "file")} fit.`
      : guests && `Also drawn: ${guests} of ${allGuests.length.toLocaleString("en")} tied to them from elsewhere.`,
    "Click to select, and again to open.",
  ];
  byId("caption").textContent = nodes.length ? sentences.filter(Boolean).join(" ") : "";
  byId("empty").hidden = nodes.length > 0;
  const remedy = element("button", { type: "button", className: "action", onclick: clearFilters }, "Show them");
  byId("empty").replaceChildren(...(nodes.length ? [] : [element("p", {}, whyEmpty(scene)), ...(filteredOut ? [remedy] : [])]));
}

function whyEmpty({ view, filteredOut }) {
  if (filteredOut) return `The filters hide ${filteredOut > 1 ? "all " : "the "}${counted(filteredOut, ...CONTENTS[view.level])} here.`;
  if (view.level !== "file") return "There is no source file in a supported language here.";
  if (view.unparsed) return `${view.path} has no symbols, since it was not parsed: ${view.unparsed}.`;
  if (view.symbolsLeftOut) return `The report had no room for the ${counted(view.symbolsLeftOut, "symbol")} of ${view.path}.`;
  return `${view.path} defines no symbols.`;
}
