// Shows the chosen session: its review, its steps, and on each community's card the files that it touched.
import { byId, counted, element } from "./dom.js";
import { STATES, stateOf } from "./marks.js";
import { communities } from "./model.js";
import { go } from "./navigation.js";
import { addressChanging, place } from "./place.js";

const picker = byId("sessions");

export function showSession() {
  for (const part of document.querySelectorAll("[data-session]")) part.hidden = part.dataset.session !== place.session;
  showLatestTurn();
  if (picker) picker.value = place.session;
  byId("unknown-session").hidden = !place.missingSession;
  byId("unknown-session").textContent = `This file does not hold session ${place.missingSession}.`;
  document.querySelectorAll(".card .touched").forEach((line, position) => line.replaceChildren(...tallies(communities[position])));
}

const scrolled = new Set();

// A list of steps opens at its last prompt, and after that stays where the reader leaves it.
function showLatestTurn() {
  const scroller = document.querySelector(".timeline:not([hidden]) .scroller");
  if (!scroller || scrolled.has(scroller)) return;
  scrolled.add(scroller);
  const prompt = [...scroller.querySelectorAll(".prompt")].at(-1);
  if (prompt) scroller.scrollTop = prompt.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
}

function tallies(community) {
  const states = community.children.map(stateOf);
  return STATES.filter((state) => states.includes(state)).map((state) => {
    const count = states.filter((each) => each === state).length;
    const title = `${counted(count, "file")} ${state}`;
    return element("span", { className: `mark ${state}`, title, role: "img", ariaLabel: title }, String(count));
  });
}

picker?.addEventListener("change", () => go(addressChanging("session", picker.value), { from: picker }));
