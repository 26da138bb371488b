// Stored text only ever becomes text nodes: nothing here parses HTML.

const backend = parent === window ? httpBackend() : appBackend();
const state = { shown: [], tags: new Set(), openKey: null, deleted: [], drafts: new Map() };
const $ = (id) => document.getElementById(id);

function el(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

// fill replaces a part of the page. The focus stays on the control that takes the place of the focused one.
function fill(id, children) {
  const focused = $(id).contains(document.activeElement) && document.activeElement.id;
  const fragment = document.createDocumentFragment();
  for (const child of children) if (child) fragment.append(child);
  $(id).replaceChildren(fragment);
  if (focused) $(focused)?.focus();
}

const button = (label, className, action) => el("button", { className, onclick: attempt(action) }, label);
const plural = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;
const dateFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const when = (stamp) => (Date.parse(stamp) ? dateFormat.format(new Date(stamp)) : "");
const joined = (...parts) => parts.filter(Boolean).join(" · ");

let toastTimer;
function toast(...content) {
  fill("toast", content);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill("toast", []), 10000);
}

function askForToken(needed) {
  $("login").hidden = !needed;
  $("main").hidden = needed;
  if (needed) $("token").focus();
}

// attempt makes a handler of action that shows its failure.
function attempt(action) {
  return async (event) => {
    try {
      await action(event);
    } catch (error) {
      if (error instanceof NeedsToken) askForToken(true);
      else toast(error.message);
    }
  };
}

let lastRefresh = 0;
async function refresh() {
  const ticket = ++lastRefresh;
  const query = $("search").value.trim();
  const all = await backend.list();
  const tags = [...new Set(all.flatMap((h) => h.tags ?? []))].sort();
  const chosen = tags.filter((tag) => state.tags.has(tag));
  const found = query ? await backend.search(query, chosen) : all.filter((h) => chosen.every((tag) => h.tags?.includes(tag)));
  if (ticket !== lastRefresh) return; // a later search has overtaken this one

  askForToken(false);
  state.shown = found.toReversed().sort((a, b) => b.created_at.localeCompare(a.created_at));
  const capped = query && found.length === SEARCH_LIMIT ? "first " : "";
  $("count").textContent = found.length === all.length ? all.length : `${capped}${found.length} of ${all.length}`;
  fill("tags", tags.map(tagButton));
  fill("list", found.length ? state.shown.map(row) : [
    el("p", { className: "empty" }, all.length ? "Nothing matches." : "Nothing is saved yet. Ask your assistant to save a handoff, or run takeover save."),
  ]);
  await show((state.shown.find((h) => h.key === state.openKey) ?? state.shown[0])?.key);
}

function tagButton(tag) {
  const node = button(tag, "tag", async () => {
    if (!state.tags.delete(tag)) state.tags.add(tag);
    await refresh();
  });
  return Object.assign(node, { id: "tag-" + tag, ariaPressed: state.tags.has(tag) });
}

function row(h) {
  return el("button", { id: "row-" + h.key, className: "row", value: h.key, tabIndex: -1, onclick: attempt(() => show(h.key)) },
    el("strong", {}, h.title),
    el("span", { className: "quiet" }, joined(when(h.created_at), h.status !== "active" && h.status, h.comment_count && plural(h.comment_count, "comment"), h.key)));
}

async function show(key) {
  const changed = key !== state.openKey;
  state.openKey = key;
  for (const node of $("list").querySelectorAll(".row")) {
    node.ariaCurrent = node.value === key;
    node.tabIndex = node.value === key ? 0 : -1;
  }
  if (!key) return fill("detail", []);
  const content = await backend.load(key).then(detail, (error) => [el("p", { className: "empty" }, error.message)]);
  if (key !== state.openKey) return;
  fill("detail", content);
  if (changed) $("detail").scrollTop = 0;
}

function detail(h) {
  const section = (title, text) => (text ? [el("h3", {}, title), el("p", { className: "text" }, text)] : []);
  return [
    el("h2", {}, h.title),
    el("p", { className: "quiet" }, joined(h.key, h.from_ai, h.from_project, when(h.created_at), h.status, plural(h.message_count, "message"))),
    h.tags && el("div", { className: "line" }, ...h.tags.map((tag) => el("span", { className: "tag" }, tag))),
    el("div", { className: "line" }, button(backend.useLabel, "primary", () => use(h.key)), button("Delete", "danger", () => remove(h.key))),
    ...section("Summary", h.summary),
    ...section("Next action", h.next_action),
    el("h3", {}, "Comments"),
    ...h.comments.map((c) => comment(h.key, c)),
    commentBox(h.key),
    el("h3", {}, "Conversation"),
    ...messages(h.conversation),
  ];
}

function comment(key, c) {
  const drop = button("Delete", "small", async () => {
    await backend.deleteComment(key, c.id);
    await refresh();
  });
  drop.ariaLabel = "Delete the comment " + c.id;
  return el("div", { className: "comment" },
    el("div", { className: "line" }, el("strong", {}, c.author), el("span", { className: "quiet" }, when(c.created_at)), drop),
    el("p", { className: "text" }, c.content));
}

// Hosts may forbid forms in their frame, so there is none.
function commentBox(key) {
  const box = el("textarea", { id: "comment", rows: 1, placeholder: "Add a comment", ariaLabel: "Comment", value: state.drafts.get(key) ?? "" });
  const add = button("Add", "", async () => {
    add.disabled = true;
    await backend.addComment(key, box.value).finally(() => { add.disabled = false; });
    state.drafts.delete(key);
    await refresh();
  });
  box.oninput = () => state.drafts.set(key, box.value);
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    add.click();
  };
  return el("div", { className: "line" }, box, add);
}

// messages sets speakers apart for the eye. Text without any is shown whole.
function messages(conversation) {
  const pieces = conversation.split(/^(?:#{1,3}[ \t]+|\*\*)?(user|assistant|human|claude|ai)(?:\*\*)?(?::(?:\*\*)? ?|[ \t]*\r?\n)/im);
  const nodes = pieces[0].trim() ? [el("p", { className: "text" }, pieces[0])] : [];
  for (let i = 1; i < pieces.length; i += 2) {
    nodes.push(el("div", { className: /user|human/i.test(pieces[i]) ? "message person" : "message" },
      el("strong", {}, pieces[i]), el("p", { className: "text" }, pieces[i + 1].replace(/^[\r\n]+/, "").trimEnd())));
  }
  return nodes;
}

async function use(key) {
  toast(await backend.use(key));
}

async function remove(key) {
  await backend.clear(key);
  state.deleted.push(key);
  const index = state.shown.findIndex((h) => h.key === key);
  state.openKey = (state.shown[index + 1] ?? state.shown[index - 1])?.key;
  toast(`Deleted ${key}.`, button("Undo", "", undo));
  await refresh();
}

async function undo() {
  const key = state.deleted.pop();
  if (!key) return;
  await backend.restore(key);
  state.openKey = key;
  toast(`Restored ${key}.`);
  await refresh();
}

async function move(step) {
  const index = state.shown.findIndex((h) => h.key === state.openKey) + step;
  const target = state.shown[Math.min(Math.max(index, 0), state.shown.length - 1)];
  if (!target) return;
  $("row-" + target.key).focus();
  await show(target.key);
}

function shortcut({ key, target, repeat }) {
  const up = () => move(-1), down = () => move(1);
  if (key === "Escape") return () => move(0);
  if (target === $("search")) return { ArrowDown: () => move(0), Enter: () => move(0) }[key];
  if (target.matches("input, textarea")) return undefined;
  if (key.startsWith("Arrow")) return $("detail").contains(target) ? undefined : { ArrowUp: up, ArrowDown: down }[key];
  const onOpen = (action) => (state.openKey && !repeat ? () => action(state.openKey) : undefined);
  return {
    "/": () => $("search").focus(), k: up, j: down, u: undo,
    c: () => $("comment")?.focus(), l: onOpen(use), delete: onOpen(remove),
  }[key.toLowerCase()];
}

addEventListener("keydown", (event) => {
  const action = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing) && shortcut(event);
  if (!action) return;
  event.preventDefault();
  attempt(action)();
});

let searchTimer;
$("search").oninput = () => {
  clearTimeout(searchTimer);
  searchTimer = setTimeout(attempt(refresh), 150);
};
$("refresh").onclick = attempt(refresh);
$("sign-in").onclick = attempt(async () => {
  backend.setToken($("token").value);
  await refresh().catch((error) => {
    throw error instanceof NeedsToken ? new Error("That is not this server's token.") : error;
  });
});
$("token").onkeydown = (event) => { if (event.key === "Enter") $("sign-in").click(); };
$("load-hint").textContent = backend.useLabel.toLowerCase();
attempt(async () => {
  await backend.start(attempt(refresh));
  await refresh();
})();
