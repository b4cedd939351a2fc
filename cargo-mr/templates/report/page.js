// The page is complete without this script, which adds the search, the filters and the buttons.
"use strict";
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const textOf = (selector, within) => all(selector, within).map((it) => it.textContent).join(" ").toLowerCase();

const overviewRows = all("#overview tbody tr");
const functions = all(".function").map((section, index) => {
  const heading = textOf(":scope > header :is(h2, p)", section);
  const relations = all(".relation", section).map((element) => ({
    element,
    text: `${heading} ${textOf(".badge, .claim, .attribute", element)}`,
  }));
  const hasSurvivors = section.querySelector("[data-survivors]") !== null;
  return { section, row: overviewRows[index], heading, relations, hasSurvivors };
});
const total = functions.reduce((sum, it) => sum + it.relations.length, 0);
let filter = "all";

function update() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (text) => words.every((word) => text.includes(word));
  let shown = 0;
  for (const { section, row, heading, relations, hasSurvivors } of functions) {
    let visible = filter === "all" && matches(heading);
    for (const { element, text } of relations) {
      const passes = filter === "all" || (filter === "survivors" ? hasSurvivors : filter === element.dataset.state);
      element.hidden = !(passes && matches(text));
      if (!element.hidden) [visible, shown] = [true, shown + 1];
    }
    section.hidden = row.hidden = !visible;
  }
  const isEmpty = functions.every((it) => it.section.hidden);
  byId("overview").hidden = isEmpty;
  byId("nothing").hidden = !isEmpty;
  byId("shown").value = shown === total ? "" : `${shown} of ${total}`;
}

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
  for (const details of all(".function:not([hidden]) > details:not([hidden])")) details.open = open;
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
addEventListener("pageshow", update);
