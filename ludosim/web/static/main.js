// The address names the view and what it shows, as in #game/ID, so that a reload loses nothing.

import * as edit from "./editor.js";
import * as game from "./game.js";
import { byId, complain } from "./page.js";
import * as setup from "./setup.js";

const views = { new: setup, game, edit };

async function route() {
  const [, wanted, subject] = location.hash.match(/^#?([^/]*)\/?(.*)$/);
  const name = Object.hasOwn(views, wanted) ? wanted : "new";
  complain(null);
  for (const [id, view] of Object.entries(views)) {
    view.leave();
    byId(id).hidden = true;
    byId(`to-${id}`).ariaCurrent = id === name ? "page" : null;
  }
  await views[name].enter(subject);
  byId(name).hidden = false;
  scrollTo(0, 0);
  byId(name).dispatchEvent(new Event("shown"));
}

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  complain(event.reason);
});
addEventListener("hashchange", route);
// A view that failed to load is tried again by its link, though the address stays the same.
document.querySelector("nav").onclick = ({ target }) => {
  if (target.hash === location.hash && byId(target.id.replace("to-", "")).hidden) route();
};
route();
