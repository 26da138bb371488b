// Keeps what is on the page in step with the address, and with the server.

const POLL_TIME = 1500;
const backend = framed ? hostBackend() : serverBackend();
const wide = matchMedia("(min-width: 700px)"); // as in the style sheet
let revision, refreshing = false;

// pane loads addresses into one part of the page. A later load cancels an earlier one, and an answer
// that is already on the page is not drawn again, so that a selection or a scroll is left alone.
function pane(id, drawAnswer, drawFailure) {
  let asked, drawn, controller, loading;
  async function load(address, signal) {
    $(id).ariaBusy = address !== self.address;
    const { answer, error } = await backend.view(address, signal).then((answer) => ({ answer }), (error) => ({ error }));
    if (signal.aborted) return;
    $(id).ariaBusy = false;
    if (error instanceof NeedsToken || error instanceof Unreachable) asked = revision = undefined; // the next poll tries again
    if (error instanceof NeedsToken) throw error;
    if (error instanceof Unreachable && address === self.address) return;
    const moved = address !== self.address, content = JSON.stringify([here.list, address, answer, error?.message]);
    Object.assign(self, { address, answer });
    if (content === drawn) return;
    drawn = content;
    if (error) drawFailure(sentence(error.message));
    else drawAnswer(answer, moved);
  }
  const self = {
    show(address, fresh) {
      const wanted = here.list + " " + address; // a document's links name the list beside it
      if (!address || fresh || wanted !== asked) {
        controller?.abort();
        controller = new AbortController();
        asked = wanted;
        loading = address && load(address, controller.signal);
      }
      if (!address) self.address = self.answer = drawn = $(id).ariaBusy = null;
      return loading;
    },
  };
  return self;
}

const listPane = pane("list", drawList, (message) => { fill("filters"); fill("list", el("p", { className: "empty" }, message)); });
const readerPane = pane("reader", (doc, moved) => {
  drawDocument(doc);
  document.title = doc.title + " · takeover";
  if (moved) scrollToMatch();
}, drawMessage);

// shownDocument is nothing while the address is ahead of the page, so that no key acts on what cannot be seen.
const shownDocument = () => (readerPane.address === here.show ? readerPane.answer : undefined);

async function draw({ fresh = false } = {}) {
  const fromList = $("list").contains(document.activeElement);
  document.body.classList.toggle("reading", Boolean(here.show));
  drawSections();
  markCurrent();
  await Promise.all([listPane.show(here.list, fresh), readerPane.show(here.show, fresh)]);
  if (listPane.address !== here.list) return;
  const first = rows()[0], blank = !first && listPane.answer && ["open", "projects", "handoffs"].includes(here.list);
  document.body.classList.toggle("blank", Boolean(blank));
  if (here.show) {
    markCurrent();
    if (fromList && !wide.matches) $("reader").focus({ preventScroll: true });
    else if (fromList && $("list").contains(document.activeElement) && document.activeElement.matches(".row")) listStop().focus({ preventScroll: fresh });
  } else if (wide.matches && first?.dataset.show) {
    await go({ list: here.list, show: first.dataset.show }, { replace: true });
  } else {
    document.title = "takeover";
    if (blank) drawWelcome();
    else drawMessage(first ? "Choose one from the list." : "");
  }
}

// arrive shows the place in the address bar. With none there, it is open work, or else the handoffs if there are any.
async function arrive() {
  await backend.start();
  if (!framed) revision ??= (await backend.revision()).revision; // before the views, so that no change falls between
  const place = parseAddress(location.hash);
  for (const list of framed ? [] : ["open", "handoffs"]) {
    if (!place.list && (await backend.view(list)).rows) place.list = list;
  }
  place.list ||= Object.keys(backend.sections)[0];
  await go(place, { replace: true });
  if (!framed && document.activeElement === document.body) (wide.matches || !here.show ? listStop() : $("reader")).focus({ preventScroll: !wide.matches });
}

// poll notices changes made elsewhere, a server that stops or returns, and a token given in another tab.
async function poll() {
  try {
    const now = await backend.revision();
    const stale = now.revision !== revision || !here.list || !$("offline").hidden || $("main").hidden;
    $("offline").hidden = true;
    $("importing").hidden = !now.importing;
    askForToken(false);
    updateAges();
    if (!stale || refreshing) return;
    [revision, refreshing] = [now.revision, true];
    attempt(() => (here.list ? draw({ fresh: true }) : arrive())).finally(() => { refreshing = false; });
  } catch (error) {
    $("offline").hidden = error instanceof NeedsToken;
    if (error instanceof NeedsToken) askForToken(true);
  }
}

async function start() {
  $("search").placeholder = backend.searchLabel;
  $("search").oninput = searchSoon;
  $("use-hint").textContent = backend.useHint;
  $("sign-in").onclick = () => attempt(signIn);
  $("token").onkeydown = (event) => { if (event.key === "Enter") attempt(signIn); };
  addEventListener("keydown", onKey);
  addEventListener("click", followLink);
  addEventListener("popstate", () => attempt(arrive));
  await attempt(arrive);
  // A host may ask the user about each call, so its frame is not polled.
  if (framed) return addEventListener("focus", () => attempt(() => draw({ fresh: true })));
  for (;;) {
    if (!document.hidden) await poll();
    await new Promise((resume) => { setTimeout(resume, POLL_TIME); });
  }
}
