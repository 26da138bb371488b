// The keyboard.

const SEARCH_DELAY = 200;
let typing = 0; // the timer of a search that has yet to start
let beforeSearch = { list: "", show: "" };

function searchSoon() {
  clearTimeout(typing);
  typing = setTimeout(() => attempt(searchNow), SEARCH_DELAY);
}

// One search is one step of the history, however many letters it took.
function searchNow() {
  clearTimeout(typing);
  typing = 0;
  const q = $("search").value.trim(), searching = pathOf(here.list) === "search";
  if (!searching) beforeSearch = { ...here };
  if (!q) return go({ list: beforeSearch.list || Object.keys(backend.sections)[0], show: beforeSearch.show });
  return queryOf(here.list).get("q") === q ? draw() : go({ list: "search?" + new URLSearchParams({ q }), show: "" }, { replace: searching });
}

async function toResults() {
  await searchNow();
  listStop().focus();
}

function clearSearch() {
  $("search").value = "";
  return toResults();
}

// stepBack leaves the reader for the list, and a search for the place where it began.
async function stepBack(target) {
  fill("toast");
  if (!$("reader").contains(target) && $("search").value) return clearSearch();
  if (!wide.matches && here.show) await go({ list: here.list, show: "" });
  return listStop().focus();
}

async function read(row) {
  await go({ list: here.list, show: row.dataset.show });
  $("reader").focus({ preventScroll: true });
}

async function focusSearch() {
  if (!wide.matches && here.show) await go({ list: here.list, show: "" });
  $("search").focus();
  $("search").select();
}

function actionFor({ key, target, repeat }) {
  if (key === "Escape") return () => stepBack(target);
  if (target === $("search")) return { ArrowDown: toResults, Enter: toResults }[key];
  if (target.matches("input, textarea")) return undefined;
  if (key === "Backspace" && target.matches(".row") && $("search").value) return () => $("search").focus(); // meant for the query
  if (key === "Enter") return target.matches(".row") && target.dataset.show && (() => read(target));
  const up = () => move(-1), down = () => move(1);
  if (key.startsWith("Arrow")) return !$("reader").contains(target) && { ArrowUp: up, ArrowDown: down }[key];
  const comments = target.closest(".comments");
  const remove = comments ? () => target.closest(".comment")?.querySelector("button").click() : deleteHandoff;
  const once = repeat ? {} : { l: use, u: undo, delete: remove, backspace: remove }; // a Mac's delete key is Backspace
  return { "/": focusSearch, k: up, j: down, c: () => $("comment")?.focus(), ...once }[key.toLowerCase()];
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || !event.key || $("main").hidden) return;
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  attempt(action);
}
