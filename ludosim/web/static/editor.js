// Setting up a position. Every change is written as notation, for the server to check and draw.

import { advise, announce, board, byId, colourOf, complain, element, Line, moveButton, setOptions } from "./page.js";
import { opening } from "./setup.js";

const PNG_PIXELS = 1400;
const line = new Line();
const analyses = new Line();
let view = null;
let faces = [];
let loading = null;
let isTyped = false; // the notation has changes that are not yet sent
let held = null; // the piece that was clicked

export async function enter(subject) {
  const asked = new URLSearchParams(subject);
  byId("position").value = asked.get("position") ?? (await opening());
  await load(byId("position").value, asked.getAll("throw")).catch(complain);
  board.classList.add("editing");
}

export function leave() {
  line.hangUp();
  analyses.hangUp();
  board.classList.remove("editing");
  view = null;
}

async function load(position, thrown) {
  analyses.hangUp();
  isTyped = false;
  loading = line.ask("position", { position, throw: thrown });
  view = await loading;
  [faces, held] = [thrown, null];
  complain(null);
  const subject = new URLSearchParams([["position", view.position], ...faces.map((face) => ["throw", face])]);
  byId("to-edit").hash = `#edit/${subject}`;
  history.replaceState(null, "", byId("to-edit").hash);
  board.innerHTML = view.board;
  for (const id of ["position", "details"]) byId(id).value = view[id];
  byId("home").textContent = view.home;
  byId("edited").textContent = view.words;
  setOptions(byId("turn"), view.seats.map((seat, at) => [at, seat.colour]), view.turn);
  showPieces();
  showFaces();
  showAnalysis({ moves: [], seats: [], method: "" });
  announce(view.words);
}

const typedPieces = () =>
  [...byId("pieces").children].map((row) => [...row.querySelectorAll("input")].map((input) => input.value));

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
  byId("pieces").querySelectorAll("input").forEach((input, at) => (input.value = view.pieces.flat()[at]));
}

function showFaces() {
  if (byId("faces").children.length !== view.dice) {
    const options = [["", "no throw"], ...[1, 2, 3, 4, 5, 6].map((face) => [face, `throws ${face}`])];
    const die = (_, at) => setOptions(element("select", { ariaLabel: `Die ${at + 1}` }), options);
    byId("faces").replaceChildren(...Array.from({ length: view.dice }, die));
  }
  [...byId("faces").children].forEach((select, at) => (select.value = faces[at] ?? ""));
}

function change(pieces, thrown = faces) {
  const details = `turn=${byId("turn").value} ${byId("details").value}`;
  return load(`${view.rules}: ${pieces.map((own) => own.join(",")).join("/")} ${details}`, thrown);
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

board.addEventListener("click", ({ target }) => {
  if (!view) return;
  if (held) {
    const [{ seat, progress }, { spot }] = [held.dataset, target.dataset];
    const pieces = structuredClone(view.pieces);
    held.classList.remove("held");
    board.querySelector(".spots").remove();
    held = null;
    pieces[seat][pieces[seat].indexOf(Number(progress))] = spot;
    if (spot) change(pieces);
  } else if ((held = target.closest("[data-seat]"))) {
    held.classList.add("held");
    board.firstChild.insertAdjacentHTML("beforeend", `<g class="spots">${view.spots[held.dataset.seat]}</g>`);
  }
});

byId("position").oninput = () => (isTyped = true);
byId("position").onblur = ({ target }) => isTyped && load(target.value, []);
byId("position").onkeydown = (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  load(event.target.value, []);
};
byId("pieces").onchange = byId("turn").onchange = () => change(typedPieces());
byId("details").onchange = ({ target }) => change(typedPieces(), /dice|bonus/i.test(target.value) ? [] : faces);
byId("faces").onchange = ({ target: { value } }) => {
  change(typedPieces(), value ? [...byId("faces").children].map((select) => select.value || value) : []);
};

byId("analyse").onclick = async () => {
  const rollouts = byId("rollouts").value || null;
  await loading; // the click may itself have ended an edit
  byId("method").textContent = "Thinking…";
  const analysis = await analyses.ask("analysis", { position: view.position, throw: faces, rollouts }).catch((error) => {
    byId("method").textContent = "";
    throw error;
  });
  showAnalysis(analysis);
  const [best] = analysis.moves;
  announce(best ? `Best: ${best.words}, for a chance of ${best.chance}.` : `Chances by seat: ${analysis.seats.join(", ")}.`);
};

function picture() {
  const drawing = board.firstChild.cloneNode(true);
  drawing.querySelector(".spots")?.remove();
  return new Blob([new XMLSerializer().serializeToString(drawing)], { type: "image/svg+xml" });
}

function save(blob, download) {
  element("a", { href: URL.createObjectURL(blob), download }).click();
}

byId("save-svg").onclick = () => save(picture(), "position.svg");
byId("save-png").onclick = async () => {
  const image = element("img", { src: URL.createObjectURL(picture()) });
  await image.decode();
  const canvas = element("canvas", { width: PNG_PIXELS, height: PNG_PIXELS });
  canvas.getContext("2d").drawImage(image, 0, 0, PNG_PIXELS, PNG_PIXELS);
  canvas.toBlob((blob) => save(blob, "position.png"));
};
