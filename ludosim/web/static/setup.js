// The form for a new game. Its fields, and all checks of them, come from the server.

import { board, byId, complain, element, Line, setOptions } from "./page.js";

const PERSON = "";
const line = new Line();
const starting = new Line();
const inputs = {};
let form = null;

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
    byId("fields").append(element("label", {}, name, inputs[name], element("span", { className: "quiet" }, meaning)));
  }
  fill(form.values);
}

const held = (input) => (input.type === "checkbox" ? "checked" : "value");

function fill(values) {
  for (const [name, input] of Object.entries(inputs)) input[held(input)] = values[name];
  byId("summary").textContent = form.presets[byId("preset").value].summary;
}

function settings() {
  const rules = Object.entries(inputs).map(([name, input]) => [name, input[held(input)]]);
  return { rules: Object.fromEntries(rules) };
}

async function check() {
  const view = await line.ask("rules", settings());
  complain(null);
  board.innerHTML = view.board;
  byId("chosen-rules").textContent = view.rules;
  byId("to-edit").hash = `#edit/${new URLSearchParams({ position: view.position })}`;
  const rows = byId("players").children;
  while (rows.length > view.seats.length) rows[rows.length - 1].remove();
  while (rows.length < view.seats.length) byId("players").append(playerRow(rows.length + 1));
  for (const [index, row] of [...rows].entries()) {
    const [agent, , seat] = row.children;
    const usual = index === 0 ? PERSON : form.opponent;
    const stillSuits = agent.length && [PERSON, ...view.agents].includes(agent.value);
    const agents = [[PERSON, "a person"], ...view.agents.map((name) => [name, name])];
    setOptions(agent, agents, stillSuits ? agent.value : usual);
    const colours = view.seats.map(({ colour, partner }, at) => [at, partner ? `${colour} (with ${partner})` : colour]);
    setOptions(seat, [["", "seat drawn"], ...colours]);
  }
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

byId("preset").onchange = (event) => {
  fill(form.presets[event.target.value].values);
  check();
};
byId("fields").onchange = check;
byId("new").onsubmit = async (event) => {
  event.preventDefault();
  await check();
  const players = [...byId("players").children].map(({ children: [agent, name, seat] }) => ({
    agent: agent.value || null,
    name: name.value,
    seat: seat.value || null,
  }));
  byId("start").disabled = true;
  const game = await starting.ask("games", { ...settings(), players }).finally(() => (byId("start").disabled = false));
  location.hash = `#game/${game.id}`;
};
