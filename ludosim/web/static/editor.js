// Setting up a position. Every change is written as notation, for the server to check and draw.

import { advise, announce, board, byId, colourOf, complain, element, Line, moveButton, setOptions, THINKING } from "./page.js";
import { opening } from "./setup.js";

const PNG_PIXELS = 1400;
const NO_ANALYSIS = { moves: [], seats: [], method: "" };
const line = new Line();
const analyses = new Line();
let view = null;
let faces = [];
let held = null; // the piece that was clicked
let edits = Promise.resolve(); // the last one, which fails if the position is impossible
let clickEnded = Promise.resolve();
const unsent = new Set(); // the controls that have changed since they were read; no answer overwrites them

export async function enter(subject) {
  const asked = new URLSearchParams(subject);
  byId("position").value = asked.get("position") ?? (await opening());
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
  [view, edits] = [null, Promise.resolve()];
}

/** Edits go one at a time, and `read` is called in its turn, so that each builds on the one before. */
function send(read) {
  analyses.hangUp();
  edits = edits.catch(() => {}).then(async () => {
    const asked = read();
    const answer = await line.ask("position", asked).finally(() => clickEnded);
    [view, faces, held] = [answer, asked.throw, null];
    show();
  });
  return edits;
}

/** Wait until the board shows all that was typed, and fail if it cannot. */
async function allShown() {
  if (unsent.has(byId("position"))) send(readNotation);
  let awaited;
  while (awaited !== edits) await (awaited = edits);
}

function readNotation(thrown = []) {
  unsent.delete(byId("position"));
  return { position: byId("position").value, throw: thrown };
}

function readParts() {
  const hasOwnDice = unsent.has(byId("details")) && /dice|bonus/i.test(byId("details").value);
  for (const control of unsent) if (byId("parts").contains(control)) unsent.delete(control);
  const pieces = [...byId("pieces").children].map((row) => boxesIn(row).map((box) => box.value).join(","));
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
  const subject = new URLSearchParams([["position", view.position], ...faces.map((face) => ["throw", face])]);
  byId("to-edit").hash = `#edit/${subject}`;
  history.replaceState(null, "", byId("to-edit").hash);
  board.innerHTML = view.board;
  byId("parts").hidden = false;
  setOptions(byId("turn"), view.seats.map((seat, at) => [at, seat.colour]));
  for (const id of ["position", "details", "turn"]) write(byId(id), view[id]);
  byId("home").textContent = view.home;
  byId("edited").textContent = view.words;
  showPieces();
  showFaces();
  showAnalysis(NO_ANALYSIS);
  announce(view.words);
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
  boxesIn(byId("pieces")).forEach((box, at) => set(box, pieces.flat()[at]));
  send(readParts);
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

// Pressing a button ends an edit. If the answer moved the button before its release, the click would be lost.
byId("edit").onmousedown = ({ target, button }) => {
  if (button !== 0 || !target.closest("button")) return;
  clickEnded = new Promise((resolve) => {
    for (const type of ["mouseup", "blur"]) addEventListener(type, () => setTimeout(resolve), { once: true });
  });
};

byId("analyse").onclick = async () => {
  await allShown();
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
