// The page that plays a game against the module. It is an example, and no part of the module.

import { loadBot } from "./index.mjs";

const PERSON = "";
const element = (id) => document.getElementById(id);
const seats = JSON.parse(element("seats").textContent);
const bot = await loadBot().catch((error) => {
  element("status").textContent = error.message;
  throw error;
});

let state, timer;
const players = seats.map(addSeat);
element("new-game").onclick = newGame;
element("pause").onchange = goOn;
newGame();

function addSeat({ name, fill }, seat) {
  const row = element("seat-row").content.cloneNode(true);
  const [select, meter, chance] = ["select", ".meter", ".chance"].map((each) => row.querySelector(each));
  row.querySelector(".name").textContent = name;
  meter.style.background = fill;
  select.append(new Option("You", PERSON), ...bot.agents.map((agent) => new Option(agent, agent)));
  select.value = seat ? bot.agents.at(-1) : PERSON;
  select.onchange = goOn;
  element("players").append(row);
  return { select, meter, chance };
}

function newGame() {
  state = bot.start(bot.rules.first_player === "host" ? 0 : Math.floor(Math.random() * seats.length));
  element("log").replaceChildren();
  goOn();
}

// Show the state, then wait for the person or let the agent act.
function goOn() {
  clearTimeout(timer);
  const agent = players[state.turn].select.value;
  const moves = bot.moves(state);
  const isPersons = agent === PERSON && !state.places;
  drawPieces(isPersons ? moves : []);
  drawChances();
  element("status").textContent = statusWords(moves);
  const buttons = moves.length
    ? moves.map((move) => button(moveWords(move), () => play(move)))
    : [button("Throw", roll)];
  element("actions").replaceChildren(...(isPersons ? buttons : []));
  if (!isPersons && !state.places) {
    timer = setTimeout(
      () => (moves.length ? play(bot.choose(state, { agent })) : roll()),
      Number(element("pause").value),
    );
  }
}

function roll() {
  const chances = bot.faceChances(state);
  const dice = Array.from({ length: bot.rules.dice }, () => {
    let left = Math.random();
    return chances.findIndex((chance) => (left -= chance) < 0) + 1 || chances.findLastIndex(Boolean) + 1;
  });
  log(`${seats[state.turn].name} throws ${dice.join(" and ")}`);
  state = bot.roll(state, dice);
  goOn();
}

function play(move) {
  log(`${seats[state.mover].name} moves ${moveWords(move)}`);
  state = bot.play(state, move);
  goOn();
}

function moveWords({ source, target, dice }) {
  const spent = bot.rules.dice > 1 && dice.length ? ` with ${dice.join("+")}` : "";
  return `${source || "yard"} → ${target}${spent}`;
}

function statusWords(moves) {
  if (state.places) {
    const winners = seats.filter((_, seat) => state.places[seat] === 1).map(({ name }) => name);
    return `${winners.join(" and ")} won.`;
  }
  const toSpend = state.bonus ? `a bonus of ${state.bonus}` : state.dice.join(" and ");
  const turnsLeft = state.turns_left === null ? "" : ` Turns left: ${state.turns_left}.`;
  return `${seats[state.turn].name} is to ${moves.length ? `play ${toSpend}` : "throw"}.${turnsLeft}`;
}

function button(words, onclick) {
  return Object.assign(document.createElement("button"), { textContent: words, onclick });
}

function log(words) {
  element("log").prepend(Object.assign(document.createElement("li"), { textContent: words }));
}

function drawChances() {
  bot.chances(state).forEach((chance, seat) => {
    players[seat].meter.style.width = `${100 * chance}%`;
    players[seat].chance.textContent = `${Math.round(100 * chance)}%`;
  });
}

// A piece with just one move can be clicked. Pieces that share a square stand round its middle.
function drawPieces(moves) {
  const pieces = state.pieces.flatMap((own, seat) =>
    own.map((progress, piece) => ({
      seat,
      progress,
      point: seats[seat].points[progress] ?? seats[seat].nests[piece],
    })),
  );
  const marks = pieces.map((piece) => {
    const crowd = pieces.filter((other) => `${other.point}` === `${piece.point}`);
    const angle = 2 * Math.PI * (crowd.indexOf(piece) / crowd.length + 1 / 8);
    const [reach, scale] = crowd.length > 1 ? [12, 0.6] : [0, 1];
    const [x, y] = [piece.point[0] + reach * Math.cos(angle), piece.point[1] + reach * Math.sin(angle)];
    const own = moves.filter((move) => piece.seat === state.mover && move.source === piece.progress);
    const mark = document.createElementNS("http://www.w3.org/2000/svg", "g");
    mark.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
    mark.innerHTML = (own.length ? '<circle class="movable" r="20"/>' : "") + seats[piece.seat].token;
    if (own.length === 1) mark.onclick = () => play(own[0]);
    return mark;
  });
  document.querySelector(".marks").replaceChildren(...marks);
}
