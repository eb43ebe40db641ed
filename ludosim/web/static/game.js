// A game in progress. The server says what is due; this page shows it and sets the pace.

import { advise, announce, board, byId, colourOf, complain, element, Line, moveButton, onBoard, THINKING } from "./page.js";

const STALE = 409;
const UNKNOWN = 404;
const MOVE_ENDS = ".landing, [data-seat]:has(.movable)";
const PLACES = { 1: "1st", 2: "2nd", 3: "3rd" };
const NEAR_MISS_PIXELS = 16;
const DOUBLE_CLICK = { milliseconds: 500, pixels: 12 };
const line = new Line();
const hints = new Line();
let view = null;
let picked = null; // the progress of the square that was clicked, if several moves begin or end there
let typed = ""; // the first digit of a move's number
let lastClick = null;
let isStepping = false;
let timer = null;

export async function enter(id) {
  try {
    show(await line.ask(`games/${encodeURIComponent(id)}`));
  } catch (error) {
    if (error.status === UNKNOWN) remember(null);
    throw error;
  }
  remember(id);
}

export function leave() {
  line.hangUp();
  hints.hangUp();
  clearTimeout(timer);
  view = null;
}

function remember(id) {
  localStorage.game = id ?? "";
  Object.assign(byId("to-game"), { hidden: !id, hash: `#game/${id}` });
}

async function step(move = null) {
  if (isStepping) return;
  isStepping = true;
  clearTimeout(timer);
  complain(null);
  if (move) scrollTo(0, 0); // a long list of moves may have taken the board out of view
  try {
    show(await line.ask(`games/${view.id}/steps`, { step: view.step, move }));
  } catch (error) {
    showFailure(error);
    if (error.status === STALE) refresh();
  }
}

async function refresh() {
  await line.ask(`games/${view.id}`).then(show, showFailure);
}

/** The controls work again, so that any of them tries once more. A game that the server has lost has none. */
function showFailure(error) {
  isStepping = false;
  byId("retry").hidden = error.status === STALE;
  if (error.status === UNKNOWN) {
    show({ ...view, due: null, seconds_left: null, moves: [], result: "the server no longer has it" });
    remember(null);
  }
  complain(error);
}

function show(fresh) {
  const news = fresh.step - (view?.step ?? fresh.step - 1);
  const hasMoved = view && news === 1;
  [view, picked, typed, isStepping] = [fresh, null, "", false];
  hints.hangUp();
  board.innerHTML = view.board;
  if (hasMoved) slide();
  showTurn();
  showSeats();
  showScores();
  showLog();
  showRecord();
  const status = view.due === "automatic" ? [] : [byId("status").textContent];
  if (news) announce([...view.log.slice(-news), ...status].join(" "));
  schedule();
}

function schedule() {
  clearTimeout(timer);
  byId("clock").textContent = "";
  if (view.due === "automatic" || (view.due === "throw" && byId("auto-throw").checked)) {
    const pause = Number(byId("pace").value);
    if (pause) timer = setTimeout(step, pause);
    else step();
  } else if (view.seconds_left !== null) {
    view.deadline ??= performance.now() + 1000 * view.seconds_left;
    countDown();
  }
}

/** The clock is only shown here. At zero the server is asked, and its own clock decides. */
function countDown() {
  const left = view.deadline - performance.now();
  byId("clock").textContent = `${Math.max(Math.ceil(left / 1000), 0)} s`;
  timer = left > 0 ? setTimeout(countDown, Math.min(left, 200)) : setTimeout(refresh, 20);
}

function slide() {
  const trail = board.querySelector(".trail");
  const duration = 0.6 * Number(byId("pace").value);
  if (!trail || !duration || matchMedia("(prefers-reduced-motion)").matches) return;
  const { mover, end: progress } = trail.dataset;
  const along = (share) => trail.getPointAtLength(share * trail.getTotalLength());
  const end = along(1);
  const frames = Array.from({ length: 21 }, (_, at) => along(at / 20));
  const translate = frames.map(({ x, y }) => `${x - end.x}px ${y - end.y}px`);
  board.querySelector(`[data-seat="${mover}"][data-progress="${progress}"]`)?.animate({ translate }, duration);
}

function showTurn() {
  const { colour, name } = view.seats[view.turn];
  const tasks = { throw: "to throw", choice: "to choose", automatic: "is playing" };
  byId("status").textContent = view.due ? `${colour} (${name}) ${tasks[view.due]}` : `Game over: ${view.result}`;
  byId("counts").textContent = view.counts;
  const hadFocus = document.activeElement.closest("#actions, #choices");
  byId("game").classList.toggle("in-play", Boolean(view.due));
  byId("actions").hidden = byId("choices").hidden = !view.due;
  byId("throw").disabled = view.due !== "throw";
  byId("hint").disabled = view.due !== "choice";
  byId("retry").hidden = true;
  byId("hint-method").textContent = byId("prompt").textContent = "";
  showMoves();
  if (hadFocus) byId("status").focus({ preventScroll: true });
}

/** The board shows the way of the move under the pointer, or else of the one in focus. */
function showMoves() {
  const { moves } = view;
  const buttons = moves.map((move, index) =>
    Object.assign(moveButton(move, index, () => step(move.move)), {
      onfocus: () => advise(move),
      onpointermove: () => advise(move),
      onpointerleave: () => advise(moves[buttons.indexOf(document.activeElement)]),
    }),
  );
  byId("moves").replaceChildren(...buttons);
}

function showSeats() {
  const rows = view.seats.map((seat, at) => {
    const together = seat.side_total === null ? "" : `, ${seat.side_total} together`;
    const notes = [seat.agent, seat.partner && `with ${seat.partner}${together}`, seat.timeouts && `late ${seat.timeouts}×`];
    const aside = element("span", { className: "quiet" }, " ", notes.filter(Boolean).join(", "));
    const player = element("td", {}, colourOf(seat), ": ", element("bdi", {}, seat.name), aside);
    const place = element("td", {}, seat.place || "");
    const totals = seat.finished_early
      ? [element("td", { colSpan: view.totals.length }, "finished")]
      : view.totals.map((ranking) => element("td", {}, seat[ranking]));
    const row = element("tr", { ariaCurrent: Boolean(view.due) && at === view.turn }, player, place, ...totals);
    return { row, order: view.due ? at : seat.place || Infinity };
  });
  const headings = ["player", "place", ...view.totals].map((heading) => element("th", {}, heading));
  byId("ranking").tHead.rows[0].replaceChildren(...headings);
  byId("ranking").tBodies[0].replaceChildren(...rows.sort((a, b) => a.order - b.order).map(({ row }) => row));
  byId("game-rules").textContent = `Rules: ${view.rules}. ${view.ranking}`;
}

/** The table in one line, for a small screen. */
function showScores() {
  const figures = view.seats.map((seat, at) => {
    const figure = element("span", { innerHTML: seat.badge, ariaCurrent: at === view.turn });
    figure.append(seat.place ? PLACES[seat.place] : seat.finished_early ? "finished" : seat[view.ranked_by]);
    return figure;
  });
  byId("scores").replaceChildren(element("span", { className: "quiet" }, view.ranked_by), ...figures);
}

/** Why a person could not move stays in view, however many steps the others then take. */
function showLog() {
  const lines = view.log.toReversed().map((words) => element("li", {}, words));
  if (view.thwarted_step) lines[view.step - view.thwarted_step]?.classList.add("thwarted");
  byId("log").replaceChildren(...lines);
  byId("log").scrollTop = 0;
}

function showRecord() {
  byId("commitment").textContent = view.commitment;
  byId("secret").textContent = view.secret;
  byId("revealed").hidden = byId("afterwards").hidden = !view.secret;
  for (const link of ["review", "record"]) byId(link).href = `/games/${view.id}/${link}`;
  byId("to-edit").hash = `#edit/${new URLSearchParams({ position: view.position })}`;
}

/** Set aside all moves but these, in the list and on the board. */
function offer(moves, prompt) {
  byId("prompt").textContent = prompt;
  view.moves.forEach((move, index) => (byId("moves").children[index].hidden = !moves.includes(move)));
  for (const mark of onBoard(MOVE_ENDS)) {
    const end = mark.matches(".landing") ? "target" : "source";
    mark.classList.toggle("aside", !moves.some((move) => move[end] === progressAt(mark)));
  }
}

function offerAll() {
  [picked, typed] = [null, ""];
  offer(view.moves, "");
}

/** That of the landing ring or movable piece under an element, or NaN. */
function progressAt(target) {
  const data = target.closest(MOVE_ENDS)?.dataset;
  return Number(data?.target ?? data?.progress);
}

/**
 * A square may be the source of one move and the target of another, so a click on it stands for both.
 * A move that bounces back to its source has that square for both its ends, and so takes two clicks on it.
 */
function pick(progress) {
  const uses = (move, end) => move.source === end || move.target === end;
  const here = view.moves.filter((move) => uses(move, progress));
  const between = here.filter((move) => (picked === progress ? move.source === move.target : uses(move, picked)));
  const moves = between.length ? between : here;
  if (moves.length === 0) return offerAll();
  if (moves.length === 1) return step(moves[0].move);
  if (!between.length) picked = progress;
  offer(moves, between.length ? "Choose from the list." : "Click the move's other end, or choose from the list.");
  announce(`${moves.map((move) => move.words).join(", or ")}?`);
}

/** On a phone a piece is smaller than a finger, so a tap on the bare board just beside a mark is meant for it. */
function aimedAt({ target, x, y }) {
  if (target.closest(".landing, [data-seat]")) return target;
  const near = onBoard(MOVE_ENDS).filter((mark) => {
    const { left, top, width, height } = mark.getBoundingClientRect();
    return !mark.matches(".aside") && Math.hypot(left + width / 2 - x, top + height / 2 - y) < NEAR_MISS_PIXELS;
  });
  return new Set(near.map(progressAt)).size === 1 ? near[0] : target;
}

board.addEventListener("click", (event) => {
  if (view?.due === "throw") step();
  else if (view?.due === "choice") pick(progressAt(aimedAt(event)));
});

/** The second half of a double click would take the next step. Not every browser counts taps in `detail`. */
function ignoreSecondClick(event) {
  if (!view || !event.detail) return; // a key's click has no detail
  const isSoon = lastClick && event.timeStamp - lastClick.timeStamp < DOUBLE_CLICK.milliseconds;
  const isNear = lastClick && Math.hypot(event.x - lastClick.x, event.y - lastClick.y) < DOUBLE_CLICK.pixels;
  if ((event.detail === 2 || (isSoon && isNear)) && event.target.closest("#board, #game button, #game a")) {
    event.stopPropagation();
    event.preventDefault();
  } else {
    lastClick = event;
  }
}
addEventListener("click", ignoreSecondClick, { capture: true });

byId("hint").onclick = async () => {
  byId("hint-method").textContent = THINKING;
  const hint = await hints.ask("analysis", { position: view.position }).finally(() => {
    byId("hint-method").textContent = "";
  });
  view.moves = view.moves.map(({ move }) => hint.moves.find((ranked) => ranked.move === move));
  showMoves();
  offerAll();
  const [best] = hint.moves;
  byId("hint-method").textContent = hint.method;
  announce(`Hint: ${best.words}, for a chance of ${best.chance}.`);
  const bestButton = [...byId("moves").children].find((button) => button.value === best.move);
  bestButton.classList.add("best");
  bestButton.focus({ preventScroll: true });
  advise(best); // a window that lacks the focus sends no event for it
};

/** A number that could be the start of another only selects its move, for Enter or a second digit. */
function typeDigit(digit) {
  const number = Number(typed + digit);
  const button = byId("moves").children[number - 1];
  offerAll();
  if (!button) return;
  if (10 * number > view.moves.length) return button.click();
  typed = digit;
  button.focus();
}

function focusNextMove(by) {
  typed = "";
  const buttons = [...byId("moves").querySelectorAll("button:not([hidden])")];
  const at = buttons.indexOf(document.activeElement);
  buttons.at(at < 0 ? Math.min(by, 0) : (at + by) % buttons.length)?.focus();
}

const keys = {
  t: () => byId("throw").click(),
  " ": () => byId("throw").click(),
  h: () => byId("hint").click(),
  arrowdown: () => focusNextMove(1),
  arrowup: () => focusNextMove(-1),
  escape: offerAll,
};
for (const digit of "0123456789") keys[digit] = () => typeDigit(digit);

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const isTheirs = event.target.matches(key === " " ? "button, input, select" : key.length > 1 ? "select, ol" : "select");
  if (!view?.due || !keys[key] || isTheirs || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!event.repeat || key.startsWith("arrow")) keys[key]();
});

byId("throw").onclick = () => step();
byId("retry").onclick = () => {
  complain(null);
  refresh();
};
byId("game").addEventListener("shown", () => byId("status").focus({ preventScroll: true }));
byId("pace").value = localStorage.pace ?? byId("pace").value;
byId("auto-throw").checked = localStorage.autoThrow === "true";
byId("pace").onchange = byId("auto-throw").onchange = () => {
  Object.assign(localStorage, { pace: byId("pace").value, autoThrow: byId("auto-throw").checked });
  schedule();
};
remember(localStorage.game);
