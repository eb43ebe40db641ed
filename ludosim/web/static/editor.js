// Setting up a position. Every change is written as notation, for the server to check and draw.

import { noteShown, subjectAt } from "./edit_history.js";
import { advise, announce, board, byId, colourOf, complain, element, keep, kept, Line, moveButton, setOptions, THINKING } from "./page.js";
import { opening } from "./setup.js";

const PNG_PIXELS = 1400;
const NO_ANALYSIS = { moves: [], seats: [], method: "" };
const line = new Line();
const analyses = new Line();
let view = null;
let faces = [];
let held = null; // the piece that was clicked
let edits = Promise.resolve(); // the last one, which fails if the position is impossible
let unanswered = null; // the last edit, if the server did not answer it
let isRefused = false; // whether the controls hold an edit that the board does not show
const unsent = new Set(); // the controls that have changed since they were read; no answer overwrites them

export async function enter(subject) {
  const asked = new URLSearchParams(subject || subjectAt(0));
  const isUntouched = !subject && String(asked) === kept("opening");
  byId("position").value = isUntouched || !asked.has("position") ? await freshOpening() : asked.get("position");
  byId("remarks").textContent = "";
  board.replaceChildren();
  board.classList.add("editing");
  byId("parts").hidden = true;
  showAnalysis(NO_ANALYSIS);
  await send(() => readNotation(asked.getAll("throw"))).catch(complain);
}

export function leave() {
  line.hangUp();
  analyses.hangUp();
  board.classList.remove("editing");
  unsent.clear();
  [view, edits, unanswered] = [null, Promise.resolve(), null];
}

/** An opening that nobody has edited is not worth keeping, so it goes on following the rules in New game. */
async function freshOpening() {
  const position = await opening();
  keep("opening", String(new URLSearchParams({ position })));
  return position;
}

/** Edits go one at a time, and `read` is called in its turn, so that each builds on the one before. */
function send(read) {
  analyses.hangUp();
  edits = edits.catch(() => {}).then(() => apply(read()));
  return edits;
}

/** An edit has a position and a throw. `offset` is its place in the history, if it comes from there. */
async function apply({ offset, isClick, ...asked }) {
  unanswered = null;
  try {
    [view, faces] = [await line.ask("position", asked), asked.throw];
  } catch (error) {
    if (isClick) {
      show(); // a click leaves nothing to correct, so the controls go back to the board
      return complain(error);
    }
    if (error.isUnanswered) unanswered = { offset, ...asked };
    isRefused = true;
    showHistory();
    throw error;
  }
  noteShown(subjectShown(), offset);
  show();
}

const subjectShown = () => String(new URLSearchParams([["position", view.position], ...faces.map((face) => ["throw", face])]));

/** Undo first takes back an edit that was refused, and otherwise goes through the history as Redo does. */
function travel(by) {
  send(() => {
    const offset = (isRefused && by < 0) || !subjectAt(by) ? 0 : by;
    const asked = new URLSearchParams(subjectAt(offset));
    unsent.clear();
    return { position: asked.get("position"), throw: asked.getAll("throw"), offset };
  });
}

/** Wait until the board shows all that was typed, and fail if it cannot. */
async function allShown() {
  if (unsent.has(byId("position"))) send(readNotation);
  else if (unanswered) send(() => unanswered ?? { position: view.position, throw: faces });
  let awaited;
  while (awaited !== edits) await (awaited = edits);
}

function readNotation(thrown = []) {
  unsent.delete(byId("position"));
  return { position: byId("position").value, throw: thrown };
}

const typedPieces = () => [...byId("pieces").children].map((row) => boxesIn(row).map((box) => box.value));

function readParts(pieces = typedPieces()) {
  const hasOwnDice = unsent.has(byId("details")) && /dice|bonus/i.test(byId("details").value);
  for (const control of unsent) if (byId("parts").contains(control)) unsent.delete(control);
  const details = `turn=${byId("turn").value} ${byId("details").value}`;
  const thrown = [...byId("faces").children].map((select) => select.value).filter(Boolean);
  return { position: `${view.rules}: ${pieces.join("/")} ${details}`, throw: hasOwnDice ? [] : thrown };
}

const boxesIn = (parent) => [...parent.querySelectorAll("input")];

/** Writing an equal value would still drop the selection that the next key is to replace. */
function write(control, value) {
  if (!unsent.has(control) && control.value !== String(value)) control.value = value;
}

function set(control, value) {
  control.value = value;
  unsent.add(control);
}

function show() {
  complain(null);
  [held, isRefused] = [null, false];
  byId("to-edit").hash = `#edit/${subjectShown()}`;
  history.replaceState(null, "", byId("to-edit").hash);
  board.innerHTML = view.board;
  byId("parts").hidden = false;
  setOptions(byId("turn"), view.seats.map((seat, at) => [at, seat.colour]));
  for (const id of ["position", "details", "turn"]) write(byId(id), view[id]);
  byId("home").textContent = view.home;
  byId("edited").textContent = view.words;
  byId("remarks").textContent = view.remarks.join("\n");
  showHistory();
  showPieces();
  showFaces();
  showAnalysis(NO_ANALYSIS);
  announce([view.words, ...view.remarks].join(" "));
}

function showHistory() {
  byId("undo").disabled = !subjectAt(isRefused ? 0 : -1);
  byId("redo").disabled = !subjectAt(1);
}

/** The inputs are kept while their number holds, so that the keyboard keeps its place. */
function showPieces() {
  if (byId("pieces").dataset.rules !== view.rules) {
    const rows = view.seats.map((seat, at) => {
      const inputs = view.pieces[at].map((_, piece) =>
        element("input", { type: "number", min: 0, ariaLabel: `${seat.colour} piece ${piece + 1}` }),
      );
      return element("div", {}, colourOf(seat), ...inputs);
    });
    byId("pieces").replaceChildren(...rows);
    byId("pieces").dataset.rules = view.rules;
  }
  boxesIn(byId("pieces")).forEach((box, at) => write(box, view.pieces.flat()[at]));
}

function showFaces() {
  if (byId("faces").children.length !== view.dice) {
    const options = [["", "no throw"], ...[1, 2, 3, 4, 5, 6].map((face) => [face, `throws ${face}`])];
    const die = (_, at) => setOptions(element("select", { ariaLabel: `Die ${at + 1}` }), options);
    byId("faces").replaceChildren(...Array.from({ length: view.dice }, die));
  }
  [...byId("faces").children].forEach((select, at) => write(select, faces[at] ?? ""));
}

function showAnalysis({ moves, seats, method }) {
  const buttons = moves.map((move, index) =>
    moveButton(move, index, ({ currentTarget }) => {
      const wasOn = currentTarget.ariaPressed === "true";
      for (const button of buttons) button.ariaPressed = button === currentTarget && !wasOn;
      advise(wasOn ? null : move);
    }),
  );
  byId("ranked").replaceChildren(...buttons);
  const chances = seats.map((chance, at) => element("span", {}, colourOf(view.seats[at]), ` ${chance}`));
  byId("chances").replaceChildren(...chances);
  byId("method").textContent = method;
  buttons[0]?.click();
}

/** From the board as it is drawn, whatever impossible numbers the boxes hold. */
function movePiece(seat, source, target) {
  const pieces = structuredClone(view.pieces);
  pieces[seat][pieces[seat].indexOf(Number(source))] = target;
  send(() => ({ ...readParts(pieces), isClick: true }));
}

board.addEventListener("click", ({ target }) => {
  if (!view) return;
  if (held) {
    const [{ seat, progress }, { spot }] = [held.dataset, target.dataset];
    held.classList.remove("held");
    board.querySelector(".spots").remove();
    held = null;
    if (spot) movePiece(seat, progress, spot);
  } else if ((held = target.closest("[data-seat]"))) {
    held.classList.add("held");
    board.firstChild.insertAdjacentHTML("beforeend", `<g class="spots">${view.spots[held.dataset.seat]}</g>`);
  }
});

byId("edit").oninput = ({ target }) => unsent.add(target);
byId("position").onblur = ({ target }) => unsent.has(target) && send(readNotation);
byId("position").onkeydown = (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  send(readNotation);
};
byId("parts").onchange = () => send(readParts);
byId("parts").addEventListener("focusout", ({ target }) => unsent.has(target) && send(readParts)); // typed and undone
byId("faces").onchange = ({ target: { value } }) => {
  for (const select of byId("faces").children) set(select, value && (select.value || value));
};

byId("undo").onclick = () => travel(-1);
byId("redo").onclick = () => travel(1);
byId("start-over").onclick = async () => {
  const position = await freshOpening();
  unsent.clear();
  send(() => ({ position, throw: [] }));
};

// While something is being typed, the keys are left to the box's own undo.
addEventListener("keydown", (event) => {
  const isUndoKey = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z";
  if (!isUndoKey || byId("edit").hidden || unsent.has(event.target)) return;
  event.preventDefault();
  byId(event.shiftKey ? "redo" : "undo").click();
});

byId("analyse").onclick = async () => {
  await allShown();
  complain(null);
  const rollouts = byId("rollouts").value || null;
  byId("method").textContent = THINKING;
  const analysis = await analyses.ask("analysis", { position: view.position, throw: faces, rollouts }).catch((error) => {
    byId("method").textContent = "";
    throw error;
  });
  showAnalysis(analysis);
  const [best] = analysis.moves;
  const chances = analysis.seats.map((chance, at) => `${view.seats[at].colour} ${chance}`);
  announce(best ? `Best: ${best.words}, for a chance of ${best.chance}.` : `Chances: ${chances.join(", ")}.`);
};

async function picture() {
  await allShown();
  const drawing = board.firstChild.cloneNode(true);
  drawing.querySelector(".spots")?.remove();
  return new Blob([new XMLSerializer().serializeToString(drawing)], { type: "image/svg+xml" });
}

function save(blob, download) {
  element("a", { href: URL.createObjectURL(blob), download }).click();
}

byId("save-svg").onclick = async () => save(await picture(), "position.svg");
byId("save-png").onclick = async () => {
  const image = element("img", { src: URL.createObjectURL(await picture()) });
  await image.decode();
  const canvas = element("canvas", { width: PNG_PIXELS, height: PNG_PIXELS });
  canvas.getContext("2d").drawImage(image, 0, 0, PNG_PIXELS, PNG_PIXELS);
  canvas.toBlob((blob) => save(blob, "position.png"));
};
