// The reader: one page of a thread, a handover, a conversation or a handoff.

function drawDocument(doc) {
  const unfolded = [...$("reader").querySelectorAll("details[open]")].map((node) => node.id);
  const first = doc.page === 1;
  const blocks = (doc.blocks ?? []).map(blockOf);
  fill("reader", backLink(), el("article", {},
    el("p", { className: "kind" }, doc.kind, badge(doc.state)),
    el("h1", { dir: "auto" }, withCode(doc.title)),
    el("p", { className: "quiet" }, [...doc.facts ?? [], time(doc.time)?.textContent].filter(Boolean).join(" · ")),
    el("div", { className: "line tools" },
      doc.copy && button(backend.useLabel, { id: "use", className: "primary" }, use), handoffTools(doc),
      el("nav", { className: "line" }, [...doc.tabs ?? [], ...doc.tags ?? []].map((link) => anchor(link, { id: "tab-" + link.label, className: "chip" }, link.label)))),
    doc.warning && el("p", { className: "warning" }, doc.warning),
    first && doc.next_html && el("section", { className: "next" }, el("h2", { className: "label" }, "Next step"), prose(doc.next_html)),
    first && doc.members && el("section", { className: "members" }, el("h2", { className: "label" }, "In this thread"), doc.members.map((row) => rowOf(row, "member"))),
    first && doc.summary_html && el("section", { className: "summary" }, el("h2", { className: "label" }, "Summary"), prose(doc.summary_html)),
    first && commentsOf(doc),
    pager(doc, "top"), blocks, pager(doc, "bottom")));
  if (doc.sources) for (const node of blocks) linkSources(node, doc.sources);
  for (const id of unfolded) if ($(id)) $(id).open = true;
  for (const node of $("reader").querySelectorAll(".prose, .log")) highlight(node, queryOf(here.show).getAll("mark"));
}

// A note ends with its date and its reference, in brackets.
const linkSources = (node, sources) => wrap(node, /(\([^()]*:\d+\.\d+\))/, (text) => {
  const source = sources.find(({ label }) => text.endsWith(label + ")"));
  return source ? anchor(source, { className: "source" }, text) : text;
});

const backLink = () => anchor({ list: here.list }, { id: "back" }, "‹ Back to the list");

function blockOf(block, index) {
  const className = ["block", block.role, block.continues && "continues", block.found && "found"].filter(Boolean).join(" ");
  if (!block.text && block.role !== "aside") {
    const labelled = block.label && (!block.continues || index === 0);
    return el("section", { className }, labelled && el("h2", { className: "label" }, block.label, block.role === "person" && time(block.time)), prose(block.html));
  }
  const [firstLine, ...others] = (block.text ?? "").split("\n");
  return el("details", { className, id: `block-${here.show}-${index}`, open: Boolean(block.found) },
    el("summary", {}, el("span", {}, block.label ?? firstLine), others.length > 0 && quiet(`+${others.length}`)),
    block.text ? el("pre", { className: "log" }, block.text) : prose(block.html));
}

function pager({ page, pages }, place) {
  const to = (number, label) => (number === page || number < 1 || number > pages ? quiet(label) :
    anchor({ show: withParameter(here.show, "page", number) }, { id: `page-${place}-${label}` }, label));
  return pages > 1 && el("nav", { className: "pager", ariaLabel: "Pages" },
    to(1, "First"), to(page - 1, "Earlier"), el("span", {}, `Page ${page} of ${pages}`), to(page + 1, "Later"), to(pages, "Last"));
}

// scrollToMatch goes to the paragraph of the found block that has the most of the words searched for.
function scrollToMatch() {
  $("reader").scrollTop = 0;
  const words = new Map();
  for (const mark of $("reader").querySelectorAll(".found mark")) {
    const line = mark.closest("p, li, tr, pre, h1, h2, h3, h4, h5, h6");
    if (!words.has(line)) words.set(line, new Map());
    const word = mark.textContent.toLowerCase();
    if (!words.get(line).has(word)) words.get(line).set(word, mark);
  }
  const [best] = [...words.values()].sort((a, b) => b.size - a.size);
  const mark = best && (best.get(queryOf(here.show).get("mark")) ?? [...best.values()][0]);
  (mark ?? $("reader").querySelector(".found"))?.scrollIntoView({ block: "center" });
}

async function use() {
  if (shownDocument()?.copy) toast(await backend.use(shownDocument().copy));
}

function drawMessage(message) {
  fill("reader", backLink(), el("article", {}, el("p", { className: "empty" }, message)));
}
