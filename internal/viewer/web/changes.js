// All that changes the store: deleting, restoring and commenting. Each acts on the handoff that is shown.

const undoable = []; // an action leaves only once the server has answered it
const drafts = new Map();
let changing = false;

// change runs one change at a time, and then shows the store as it is.
async function change(action) {
  if (changing) return;
  if (!$("offline").hidden) throw new Error("Nothing was changed, as the server does not answer.");
  changing = true;
  try {
    await action();
    await draw({ fresh: true });
  } finally {
    changing = false;
  }
}

function offerUndo(message, action) {
  undoable.push(action);
  toast(el("span", {}, message), button("Undo", {}, undo));
}

const undo = () => undoable.length && change(async () => {
  try {
    await undoable.at(-1)();
  } catch (error) {
    if (!(error instanceof Unreachable || error instanceof NeedsToken)) undoable.pop();
    throw error;
  }
  undoable.pop();
});

const shownHandoff = () => (shownDocument()?.key && !shownDocument().version ? shownDocument() : undefined);

function handoffTools(doc) {
  if (doc.version) return button("Restore", { id: "restore", className: "primary" }, () => change(() => restore(doc.key, doc.version)));
  return doc.key && button("Delete", { id: "delete", className: "danger" }, deleteHandoff);
}

const deleteHandoff = () => shownHandoff() && change(async () => {
  const { key } = shownHandoff();
  const isIt = (row) => pathOf(row.dataset.show) === "handoff/" + key;
  const others = rows().filter((row) => !isIt(row));
  const neighbour = others[rows().findIndex(isIt)] ?? others.at(-1);
  await backend.clear(key);
  offerUndo(`Moved ${key} to the trash.`, () => restore(key));
  await go({ list: here.list, show: wide.matches && neighbour?.dataset.show || "" }, { replace: true });
});

// restore never replaces newer work unless that is asked for with a click.
async function restore(key, version = 0, replace = false) {
  try {
    await backend.restore(key, version, replace);
  } catch (error) {
    if (!(error instanceof KeyTaken)) throw error;
    return toast(el("span", {}, `A newer handoff has the key ${key}, so this one stays in the trash.`),
      button("Swap them", {}, () => change(() => restore(key, version, true))));
  }
  toast(replace ? `Restored ${key}. The newer one is in the trash.` : `Restored ${key}.`);
  return go({ list: pathOf(here.list) === "trash" ? "handoffs" : here.list, show: "handoff/" + key }, { replace: pathOf(here.list) !== "trash" });
}

// A click on a comment gives it the focus, so that the delete key does not reach the handoff.
function commentsOf(doc) {
  return doc.key && !doc.version && el("section", { className: "comments", tabIndex: -1 }, el("h2", { className: "label" }, "Comments"),
    (doc.comments ?? []).map((comment) => el("div", { id: "comment-" + comment.id, className: "comment", tabIndex: -1 },
      el("div", { className: "line" }, el("strong", {}, comment.author), quiet(time(comment.created_at)),
        button("Delete", { id: "delete-" + comment.id, className: "small", ariaLabel: "Delete this comment" }, () => deleteComment(doc.key, comment))),
      prose(comment.html))),
    commentBox(doc.key));
}

// The focus goes to the comment box, where one more press of the delete key can do no harm.
const deleteComment = (key, comment) => change(async () => {
  await backend.deleteComment(key, comment.id);
  $("comment")?.focus({ preventScroll: true });
  offerUndo("Deleted the comment.", async () => {
    await backend.addComment(key, comment.content, comment.author);
    toast("Added the comment again.");
  });
});

// Hosts may forbid forms in their frame, so there is none.
function commentBox(key) {
  const box = el("textarea", { id: "comment", rows: 1, placeholder: "Add a comment", ariaLabel: "Comment", value: drafts.get(key) ?? "" });
  const add = () => box.value.trim() && change(async () => {
    await backend.addComment(key, box.value);
    drafts.delete(key);
  });
  box.oninput = () => drafts.set(key, box.value);
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    attempt(add);
  };
  return el("div", { className: "line" }, box, button("Add", { id: "add" }, add));
}
