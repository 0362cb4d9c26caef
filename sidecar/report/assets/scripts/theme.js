// Follows the system's light or dark scheme until the reader chooses one. The choice outlasts a reload.
import { repaint } from "./canvas.js";
import { byId } from "./dom.js";

const darkness = matchMedia("(prefers-color-scheme: dark)");

// A browser may refuse storage to a local file.
function chosenTheme(theme) {
  try {
    if (theme) sessionStorage.setItem("theme", theme);
    return sessionStorage.getItem("theme");
  } catch {
    return theme;
  }
}

function setTheme(theme) {
  document.documentElement.dataset.theme = chosenTheme(theme) ?? (darkness.matches ? "dark" : "light");
  repaint();
}

export function startTheme() {
  darkness.addEventListener("change", () => setTheme());
  byId("theme").addEventListener("click", () => setTheme(document.documentElement.dataset.theme === "dark" ? "light" : "dark"));
  setTheme();
}
