// What the reader shows while there is nothing to read.

function command(text) {
  async function copy() {
    await navigator.clipboard.writeText(text);
    toast("Copied. Paste it into a terminal.");
  }
  return el("div", { className: "command" }, el("code", {}, text), !framed && button("Copy", { ariaLabel: "Copy " + text }, copy));
}

function drawWelcome() {
  const step = (title, text, line) => el("section", {}, el("h2", { className: "label" }, title), el("p", {}, text), command(line));
  fill("reader", el("article", { className: "welcome" },
    el("h1", {}, "Read your work here"),
    el("p", {}, "takeover hands work from one conversation with a coding agent to the next. This page shows what it has kept, and copies a brief for any chat."),
    !framed && step("Threads and handovers", "Set it up once. Your conversations then appear by themselves, and so does each handover that you write with /handover.", "takeover install"),
    step("Handoffs", "A handoff is text saved under a key, for another chat or project to load. Ask your assistant to save one, or try it now.",
      "echo Try the viewer | takeover save first-note")));
}
