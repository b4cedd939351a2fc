// The page is complete without this script, which adds the search, the filters and the buttons.
"use strict";
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const textOf = (selector, within) => all(selector, within).map((it) => it.textContent).join(" ").toLowerCase();

const SEARCHED = ".badge, .claim, .attribute, .test, .calls, .note, .survivors li, .verdicts tbody th";
const overviewRows = all("#overview tbody tr");
const functions = all(".function").map((section, index) => {
  const heading = textOf(":scope > header :is(h2, p)", section);
  const entries = all(":scope > details", section).map((element) => ({
    element,
    text: `${heading} ${textOf(SEARCHED, element)} ${element.dataset.message?.toLowerCase() ?? ""}`,
  }));
  return { section, row: overviewRows[index], heading, entries };
});
let filter = "all";

function showMatches() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (text) => words.every((word) => text.includes(word));
  let shown = 0;
  for (const { section, row, heading, entries } of functions) {
    let visible = filter === "all" && matches(heading);
    for (const { element, text } of entries) {
      element.hidden = !((filter === "all" || filter === element.dataset.state) && matches(text));
      if (!element.hidden) [visible, shown] = [true, shown + 1];
    }
    section.hidden = row.hidden = !visible;
  }
  const isEmpty = functions.every((it) => it.section.hidden);
  byId("overview").hidden = isEmpty;
  byId("nothing").hidden = !isEmpty;
  byId("shown").value = filter === "all" && words.length === 0 ? "" : `${shown} found`;
}

// Makes a change, and leaves the largest thing on the screen where it was. If all that was on the screen is gone, the
// page goes to its top.
function inPlace(change) {
  const main = document.querySelector("main");
  const below = byId("tools").getBoundingClientRect().bottom;
  const seen = ({ box }) => Math.min(box.bottom, innerHeight) - Math.max(box.top, below);
  const inView = (scrollY === 0 ? [] : all("body > header, #overview, .function > *"))
    .map((element) => ({ element, box: element.getBoundingClientRect() }))
    .filter((it) => seen(it) > 0)
    .sort((a, b) => seen(b) - seen(a));
  change();
  const stays = inView.find(({ element }) => element.checkVisibility());
  const now = stays?.element.getBoundingClientRect();
  // An entry that has closed may end above the screen, so it is brought down to the toolbar.
  const top = stays && (stays.box.top + now.height > below ? stays.box.top : below);
  const scroll = stays ? scrollY + now.top - top : 0;
  // A page that became too short would be pulled down.
  main.style.minHeight = scroll > 0 ? `${scroll + innerHeight - main.offsetTop}px` : "";
  scrollTo(0, scroll);
}

const update = () => inPlace(showMatches);
byId("search").addEventListener("input", update);
for (const button of all("#filters button")) {
  button.addEventListener("click", () => {
    filter = button.dataset.filter;
    for (const other of all("#filters button")) other.setAttribute("aria-pressed", other === button);
    update();
  });
}

byId("expand").addEventListener("click", ({ target }) => {
  const open = target.textContent === "Expand";
  inPlace(() => all("details").forEach((details) => (details.open = open)));
  target.textContent = open ? "Collapse" : "Expand";
});

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const isDark = () => (document.documentElement.dataset.theme ?? (systemIsDark.matches ? "dark" : "")) === "dark";
const labelTheme = () => (byId("theme").textContent = isDark() ? "Light" : "Dark");
systemIsDark.addEventListener("change", labelTheme);
byId("theme").addEventListener("click", () => {
  document.documentElement.dataset.theme = isDark() ? "light" : "dark";
  labelTheme();
});

for (const button of all(".copy")) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    const copied = navigator.clipboard.writeText(button.previousElementSibling.textContent);
    button.textContent = await copied.then(() => "Copied", () => "Not copied");
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
}

byId("tools").hidden = false;
labelTheme();
// A browser may restore the search's text on a reload.
addEventListener("pageshow", showMatches);
