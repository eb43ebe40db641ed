// The form for a new game. Its fields, and all checks of them, come from the server.

import { board, byId, complain, element, Line, setOptions } from "./page.js";

const PERSON = "";
const line = new Line();
const starting = new Line();
const inputs = {};
const needs = {}; // by field, the note that says why it has no effect
let form = null;
let changes = {}; // the user's own settings, which hold under any preset

export async function enter() {
  if (!form) build(await line.ask("form"));
  await check().catch(complain);
}

export function leave() {
  line.hangUp();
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
  fill();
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
  const changed = Object.entries(changes).map(([name, value]) => `${name}=${value}`);
  byId("chosen-rules").textContent = ["Rules:", byId("preset").value, ...changed].join(" ");
  byId("undo-changes").hidden = !changed.length;
  const view = await line.ask("rules", settings());
  complain(null);
  board.innerHTML = view.board;
  byId("to-edit").hash = `#edit/${new URLSearchParams({ position: view.position })}`;
  for (const [name, note] of Object.entries(needs)) note.textContent = view.unmet_needs[name] ?? "";
  showPlayers(view);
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
  for (const [index, { children: [agent, , seat] }] of [...rows].entries()) {
    const chosen = agent.length ? agent.value : index === 0 ? PERSON : form.opponent;
    const unsuited = Object.hasOwn(view.unsuited, chosen) ? [[chosen, `${chosen} (cannot play)`]] : [];
    setOptions(agent, [...agents, ...unsuited], chosen);
    const missing = seat.value >= colours.length ? [[seat.value, `seat ${seat.value} (none)`]] : [];
    setOptions(seat, [["", "seat drawn"], ...colours, ...missing]);
  }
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

function showStarting(words) {
  Object.assign(byId("start"), { disabled: Boolean(words), textContent: words ? "Starting…" : "Start the game" });
  byId("starting").textContent = words;
  byId("starting").scrollIntoView({ block: "nearest" });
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
  changes = {};
  fill();
  check();
};
byId("fields").onchange = byId("player-count").onchange = ({ target }) => {
  noteChange(target.name, target[held(target)]);
  check();
};
byId("players").oninput = check;
byId("new").onsubmit = (event) => {
  event.preventDefault();
  start().catch((error) => complain(error, byId("start")));
};
