// The form for a new game. Its fields, and all checks of them, come from the server.

import { board, byId, clickEnded, complain, element, keep, kept, Line, setOptions } from "./page.js";

const PERSON = "";
const line = new Line();
const starting = new Line();
const inputs = {};
const needs = {}; // by field, the note that says why it has no effect
let form = null;
let isShown = false;
let changes = {}; // the user's own settings, which hold under any preset
let formerPlayers = []; // those from before a reload, until they have rows again

export async function enter() {
  isShown = true;
  byId("to-edit").hash = "#edit";
  if (!form) build(await line.ask("form"));
  await check().catch(complain);
}

export function leave() {
  isShown = false;
  line.hangUp();
  cancelStart();
}

/** The opening position under the rules in the form. */
export async function opening() {
  if (!form) build(await line.ask("form"));
  return (await line.ask("rules", settings())).position;
}

function build(answer) {
  form = answer;
  setOptions(byId("preset"), Object.keys(form.presets).map((name) => [name, name]), form.preset);
  for (const [name, { meaning, options }] of Object.entries(form.fields)) {
    const type = typeof form.values[name] === "boolean" ? "checkbox" : "text";
    inputs[name] = options.length
      ? setOptions(element("select", { name }), options.map((option) => [option, option]))
      : element("input", { name, type });
    const explained = element("span", { className: "quiet" }, meaning);
    needs[name] = element("span", { className: "quiet unmet" });
    if (name === "players") byId("player-count").append(inputs[name]);
    else byId("fields").append(element("label", {}, name, inputs[name], explained, needs[name]));
    noteChange(name, form.values[name]);
  }
  restore();
  fill();
}

/** The command's flags win over a form that was filled in under other flags. */
const flags = () => JSON.stringify([form.values, form.opponent]);

function save() {
  const seated = formerPlayers.length ? formerPlayers : players();
  keep("form", { flags: flags(), preset: byId("preset").value, changes, players: seated, isOpen: byId("house-rules").open });
}

function restore() {
  const saved = kept("form");
  if (saved?.flags !== flags()) return;
  byId("preset").value = saved.preset;
  byId("house-rules").open = saved.isOpen;
  [changes, formerPlayers] = [saved.changes, saved.players];
}

const held = (input) => (input.type === "checkbox" ? "checked" : "value");
const preset = () => form.presets[byId("preset").value];

function noteChange(name, value) {
  if (value === preset().values[name]) delete changes[name];
  else changes[name] = value;
}

function fill() {
  for (const [name, input] of Object.entries(inputs)) input[held(input)] = changes[name] ?? preset().values[name];
  byId("summary").textContent = preset().summary;
}

function settings() {
  const rules = Object.entries(inputs).map(([name, input]) => [name, input[held(input)]]);
  return { rules: Object.fromEntries(rules) };
}

async function check() {
  save();
  await clickEnded();
  if (!isShown) return;
  const changed = Object.entries(changes).map(([name, value]) => `${name}=${value}`);
  byId("chosen-rules").textContent = ["Rules:", byId("preset").value, ...changed].join(" ");
  byId("undo-changes").hidden = !changed.length;
  const view = await line.ask("rules", settings());
  complain(null);
  board.innerHTML = view.board;
  for (const [name, note] of Object.entries(needs)) note.textContent = view.unmet_needs[name] ?? "";
  showPlayers(view);
  save();
  const unsuited = players().find(({ agent }) => Object.hasOwn(view.unsuited, agent))?.agent;
  if (unsuited) throw new Error(`${unsuited} cannot play these rules: ${view.unsuited[unsuited]}`);
}

/** A choice that the rules do not allow stays, and is marked, until the user changes one or the other. */
function showPlayers(view) {
  const rows = byId("players").children;
  while (rows.length > view.seats.length) rows[rows.length - 1].remove();
  while (rows.length < view.seats.length) byId("players").append(playerRow(rows.length + 1));
  const agents = [[PERSON, "a person"], ...view.agents.map((name) => [name, name])];
  const colours = view.seats.map(({ colour, partner }, at) => [at, partner ? `${colour} (with ${partner})` : colour]);
  for (const [index, { children: [agent, name, seat] }] of [...rows].entries()) {
    const former = formerPlayers[index];
    if (former) name.value = former.name;
    const [chosen, place] = former ? [former.agent ?? PERSON, former.seat ?? ""] : [agentIn(agent, index), seat.value];
    const unsuited = Object.hasOwn(view.unsuited, chosen) ? [[chosen, `${chosen} (cannot play)`]] : [];
    setOptions(agent, [...agents, ...unsuited], chosen);
    const missing = place >= colours.length ? [[place, `seat ${place} (none)`]] : [];
    setOptions(seat, [["", "seat drawn"], ...colours, ...missing], place);
  }
  formerPlayers = [];
}

function agentIn(select, row) {
  if (select.length) return select.value;
  return row === 0 ? PERSON : form.opponent;
}

function players() {
  return [...byId("players").children].map(({ children: [agent, name, seat] }) => ({
    agent: agent.value || null,
    name: name.value,
    seat: seat.value || null,
  }));
}

async function start() {
  await check();
  const isSolved = players().some(({ agent }) => agent === "perfect");
  const learns = players().some(({ agent }) => agent?.startsWith("expectimax"));
  let why = learns ? " expectimax first learns rules that are new to it. That takes some seconds." : "";
  if (isSolved) why = " perfect first solves the game, unless it has before. That can take minutes.";
  showStarting(`Preparing the players…${why}`);
  const game = await starting.ask("games", { ...settings(), players: players() }).finally(() => showStarting(""));
  location.hash = `#game/${game.id}`;
}

/** The server finishes what it is learning, and caches it, but nobody is taken to that game. */
function cancelStart() {
  starting.hangUp();
  showStarting("");
}

function showStarting(words) {
  Object.assign(byId("start"), { disabled: Boolean(words), textContent: words ? "Starting…" : "Start the game" });
  byId("waiting").hidden = !words;
  byId("starting").textContent = words;
  byId("waiting").scrollIntoView({ block: "nearest" });
}

function playerRow(number) {
  return element(
    "div",
    {},
    element("select", { ariaLabel: `Player ${number}` }),
    element("input", { ariaLabel: `Name of player ${number}`, placeholder: "name" }),
    element("select", { ariaLabel: `Seat of player ${number}` }),
  );
}

byId("preset").onchange = () => {
  fill();
  check();
};
byId("undo-changes").onclick = () => {
  cancelStart();
  changes = {};
  fill();
  check();
};
byId("fields").oninput = byId("player-count").oninput = ({ target }) => {
  noteChange(target.name, target[held(target)]);
  save();
};
byId("fields").onchange = byId("player-count").onchange = check;
byId("house-rules").ontoggle = save;
byId("new").oninput = cancelStart; // the game would begin with settings that the form no longer shows
byId("cancel").onclick = () => {
  cancelStart();
  byId("start").focus();
};
byId("players").oninput = check;
byId("new").onsubmit = (event) => {
  event.preventDefault();
  start().catch((error) => complain(error, byId("start")));
};
