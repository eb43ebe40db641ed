// What all three views share: the server, the board, and a few helpers for elements.

export const byId = (id) => document.getElementById(id);
export const board = byId("board");
export const onBoard = (selector) => [...board.querySelectorAll(selector)];

/** Text among the children stays text. */
export function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

/** A seat's piece and the name of its colour. The server's drawings are the only markup ever inserted. */
export function colourOf(seat) {
  const made = element("span", { innerHTML: seat.badge });
  made.append(seat.colour);
  return made;
}

/** Replace a list's options, given as [value, text], and keep its choice if that is still among them. */
export function setOptions(select, options, wanted = select.value) {
  const made = options.map(([value, text]) => new Option(text, value));
  const isSame = made.length === select.length && made.every((option, at) => option.isEqualNode(select[at]));
  if (!isSame) select.replaceChildren(...made); // which would close the list under the user's finger
  if (options.some(([value]) => String(value) === String(wanted))) select.value = wanted;
  return select;
}

export function moveButton(move, index, onclick) {
  const parts = [element("kbd", {}, index + 1), move.words, element("b", {}, move.chance ?? "")];
  return element("button", { onclick, value: move.move }, ...parts);
}

export function advise(move) {
  board.querySelector(".advised")?.remove();
  if (move) board.querySelector(".marks").insertAdjacentHTML("afterbegin", move.trail);
}

export function announce(words) {
  byId("announcement").textContent = words;
}

/** The message keeps to the foot of the window, and the page scrolls if it would cover the control in use. */
export function complain(error, control = document.activeElement) {
  byId("error").textContent = error?.message ?? "";
  if (!error || !control?.matches("button, input, select, textarea")) return;
  const [message, used] = [byId("error"), control].map((each) => each.getBoundingClientRect());
  if (used.bottom > message.top && used.top < message.bottom) scrollBy(0, used.bottom - message.top + 10);
}

/** Requests on behalf of one view. An answer that a newer request has overtaken never arrives. */
export class Line {
  #latest = 0;

  async ask(path, body) {
    const number = ++this.#latest;
    const sending = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    const response = await fetch(`/api/${path}`, body && sending).catch(() => null);
    const answer = await response?.json().catch(() => null);
    if (number !== this.#latest) return new Promise(() => {});
    if (response?.ok && answer) return answer;
    const message = answer?.error ?? "the server does not answer; is `ludosim play` still running?";
    throw Object.assign(new Error(message), { status: response?.status });
  }

  hangUp() {
    this.#latest++;
  }
}

export const THINKING = "Thinking… Under new rules, the first answer takes some seconds.";
