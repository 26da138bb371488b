// The side: sections, filters and rows.

const ROWS_STEP = 100;
const rows = () => [...$("list").querySelectorAll(".row")];
// listStop is the one place where Tab stops in the list.
const listStop = () => $("list").querySelector("[tabindex='0']") ?? $("search");

function drawSections() {
  const section = pathOf(here.list).split("/")[0];
  fill("sections", Object.entries(backend.sections).map(([list, label]) => anchor({ list, current: list === section }, { id: "section-" + list }, label)));
  const query = queryOf(here.list).get("q") ?? "";
  if (!typing && $("search").value.trim() !== query) $("search").value = query;
}

function drawList(list) {
  fill("filters", list.title && el("h2", {}, list.title),
    list.filters?.length && el("div", {}, list.filters.map((link) => anchor(link, { id: "filter-" + link.label, className: "chip" }, link.label))));
  const more = () => go({ list: withParameter(here.list, "rows", list.rows.length + ROWS_STEP), show: here.show }, { replace: true });
  const nodes = (list.rows ?? []).map((row) => rowOf(row, "row"));
  markCurrent(nodes);
  fill("list",
    list.problems?.map((problem) => el("p", { className: "warning" }, problem)),
    nodes.length ? nodes : emptyList(),
    list.more && button(`Show more (${list.more})`, { id: "more" }, more));
}

function rowOf(row, className) {
  const node = anchor(row, { id: `${className}-${row.show ?? row.list}`, className, tabIndex: className === "row" ? -1 : 0 },
    el("span", { className: "heading" }, highlight(el("strong", {}, withCode(row.label)), row.marks), time(row.time, true)),
    row.next && el("span", { className: "excerpt" }, "→ ", withCode(row.next)),
    row.excerpt && highlight(el("span", { className: "excerpt" }, withCode(row.excerpt)), row.marks),
    el("span", { className: "facts" }, badge(row.state),
      row.critical && el("span", { className: "badge critical" }, row.critical + " critical"), quiet(row.facts?.join(" · "))));
  node.dataset.show = row.show ?? "";
  return node;
}

// markCurrent marks the row of the open document, on whichever page or tab of it the reader is.
function markCurrent(nodes = rows()) {
  const paths = [pathOf(here.show), ...(shownDocument()?.tabs ?? []).map((tab) => tab.show)];
  const related = nodes.filter((node) => here.show && paths.includes(pathOf(node.dataset.show)));
  const current = related.find((node) => node.dataset.show === here.show) ?? related.find((node) => node.tabIndex === 0) ?? related[0];
  const stop = current ?? nodes.find((node) => node.tabIndex === 0) ?? nodes[0];
  for (const node of nodes) {
    node.ariaCurrent = node === current ? "true" : null;
    node.tabIndex = node === stop ? 0 : -1;
  }
}

function emptyList() {
  const text = {
    open: "No work is waiting.",
    projects: "No project has any history yet.",
    handoffs: queryOf(here.list).has("tag") ? "No handoff has these tags." : "No handoff is saved yet.",
    trash: "The trash is empty. What is deleted or replaced stays here for 30 days.",
    search: "Nothing matches.",
  }[pathOf(here.list)];
  return el("p", { className: "empty" }, text ?? "There are none.");
}

// move goes up or down the list. Where the reader is beside it, the reader follows.
function move(step) {
  const all = rows(), from = all.includes(document.activeElement) ? document.activeElement : listStop();
  const target = all[Math.min(Math.max(all.indexOf(from) + step, 0), all.length - 1)];
  if (!target) return undefined;
  target.focus();
  const follows = target.dataset.show && (wide.matches || here.show);
  return follows && go({ list: here.list, show: target.dataset.show }, { replace: true });
}
