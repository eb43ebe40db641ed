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
  const parts = [element("kbd", {}, index + 1), element("span", {}, move.words), element("b", {}, move.chance ?? "")];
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

let pressEnded = Promise.resolve();

/** Pressing a control ends an edit. If the page then moved the control before its release, the click would be lost. */
export const clickEnded = () => pressEnded;

addEventListener("mousedown", ({ target, button }) => {
  if (button !== 0 || !target.closest("button, a, summary, [type=checkbox]")) return;
  pressEnded = new Promise((resolve) => {
    for (const type of ["mouseup", "dragend", "blur"]) addEventListener(type, () => setTimeout(resolve), { once: true });
  });
});

const NO_ANSWER = "the server does not answer; is `ludosim play` still running?";

/** Requests on behalf of one view. An answer that a newer request has overtaken never arrives. */
export class Line {
  #latest = 0;
  #calls = new AbortController();

  async ask(path, body) {
    const number = ++this.#latest;
    const sending = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    const response = await fetch(`/api/${path}`, { signal: this.#calls.signal, ...(body && sending) }).catch(() => null);
    const answer = await response?.json().catch(() => null);
    await clickEnded();
    if (number !== this.#latest) return new Promise(() => {});
    if (!answer) throw Object.assign(new Error(NO_ANSWER), { isUnanswered: true });
    if (byId("error").textContent === NO_ANSWER) complain(null);
    if (response.ok) return answer;
    throw Object.assign(new Error(answer.error), { status: response.status });
  }

  /** A browser keeps few connections to a server, so long requests that nobody awaits must not hold them. */
  hangUp() {
    this.#latest++;
    this.#calls.abort();
    this.#calls = new AbortController();
  }
}

/** What this tab keeps under a name, through reloads. */
export const kept = (name) => JSON.parse(sessionStorage.getItem(name));
export const keep = (name, value) => sessionStorage.setItem(name, JSON.stringify(value));

export const THINKING = "Thinking… Under new rules, the first answer takes some seconds.";
