// Starts the page, and shows each part of it anew whenever the reader's place changes.
import { showGraph } from "./canvas.js";
import { showDetails } from "./details.js";
import { byId, element } from "./dom.js";
import { showFilters } from "./filters.js";
import { closeFinder } from "./finder.js";
import { startNavigation } from "./navigation.js";
import { addressOf, place } from "./place.js";
import { showSession } from "./sessions.js";
import { startTheme } from "./theme.js";

function showCrumbs() {
  const trail = [place.view.parent?.parent, place.view.parent, place.view].filter(Boolean);
  const crumbs = trail.map((item) => element("a", { href: addressOf(item) }, item.path ?? item.label));
  crumbs.forEach((crumb, depth) => (crumb.dataset.name = depth));
  byId("crumbs").replaceChildren(...crumbs.flatMap((crumb) => [element("span", { ariaHidden: "true" }, "›"), crumb]).slice(1));
}

startTheme();
startNavigation(() => {
  closeFinder();
  showSession();
  showCrumbs();
  showFilters();
  showDetails();
  showGraph();
});
