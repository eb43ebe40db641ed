"use strict";
const byId = (id) => document.getElementById(id);
const timeline = JSON.parse(byId("timeline").textContent);
const marks = [...byId("marks").content.firstChild.children];
const last = timeline.changes.length - 1;
const PLAY_MILLISECONDS = 600;

let step = 0;
let player = null;
const shown = new Set(timeline.changes[0]);

// A change is its own inverse, so the same one leads forth and back.
function toggle(change) {
  for (const mark of change) if (!shown.delete(mark)) shown.add(mark);
}

function show(wanted) {
  while (step < Math.min(wanted, last)) toggle(timeline.changes[++step]);
  while (step > Math.max(wanted, 0)) toggle(timeline.changes[step--]);
  const layers = [...shown].sort((a, b) => a - b);
  document.querySelector(".board .marks").replaceChildren(...layers.map((mark) => marks[mark].cloneNode(true)));
  byId("slider").value = byId("step").textContent = step;
  byId("words").textContent = timeline.words.table[timeline.words.steps[step]];
  byId("note").textContent = timeline.notes.table[timeline.notes.steps[step]];
  if (timeline.counts) byId("counts").textContent = timeline.counts.table[timeline.counts.steps[step]];
  document.querySelectorAll(".total").forEach((cell, seat) => (cell.textContent = timeline.totals[step][seat]));
  byId("cursor")?.setAttribute("transform", `translate(${step})`);
  document.querySelectorAll(".chance").forEach((cell, seat) => {
    cell.textContent = `${(timeline.chances[step][seat] / 10).toFixed(1)}%`;
  });
  if (step === last) pause();
}

function pause() {
  clearInterval(player);
  player = null;
  byId("play").textContent = "Play";
}

function go(wanted) {
  pause();
  show(wanted);
}

const actions = {
  first: () => go(0),
  previous: () => go(step - 1),
  next: () => go(step + 1),
  last: () => go(last),
  play() {
    if (player) return pause();
    if (step === last) show(0);
    player = setInterval(() => show(step + 1), PLAY_MILLISECONDS);
    byId("play").textContent = "Pause";
  },
};
const keys = {
  Home: actions.first,
  ArrowLeft: actions.previous,
  ArrowRight: actions.next,
  End: actions.last,
  PageUp: () => go(step - 10),
  PageDown: () => go(step + 10),
  " ": actions.play,
};

for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
for (const button of document.querySelectorAll("[data-step]")) {
  button.onclick = () => {
    go(Number(button.dataset.step));
    // The explanation comes last, so that it is in view even if both do not fit.
    for (const part of [".board", ".said"]) document.querySelector(part).scrollIntoView({ block: "nearest" });
  };
}
byId("slider").oninput = (event) => go(event.target.valueAsNumber);
byId("graph")?.addEventListener("click", ({ clientX, currentTarget }) => {
  const { left, width } = currentTarget.getBoundingClientRect();
  go(Math.round((last * (clientX - left)) / width));
});
// A button that kept the focus after a click would take Space for itself. A press by key has no `detail`.
document.onclick = ({ target, detail }) => {
  if (detail) target.closest("button")?.blur();
};
document.onkeydown = (event) => {
  const pressesButton = event.key === " " && event.target.matches("button");
  if (!keys[event.key] || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
};
show(0);
