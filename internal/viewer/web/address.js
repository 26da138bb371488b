// The address says all that is shown: #/LIST, and then #/LIST//DOCUMENT once one is open.
// Both are addresses that the server knows, such as "search?q=redis" and "handoff/auth?page=2".

const here = { list: "", show: "" };
const framed = parent !== window; // a host's frame has no history of its own

const href = ({ list, show }) => "#/" + list + (show ? "//" + show : "");
const pathOf = (address) => address.split("?")[0];
const queryOf = (address) => new URLSearchParams(address.split("?")[1]);

function withParameter(address, name, value) {
  const query = queryOf(address);
  query.set(name, value);
  return pathOf(address) + "?" + query;
}

function parseAddress(hash) {
  const [list, show = ""] = (hash.startsWith("#/") ? hash.slice(2) : "").split("//");
  return { list, show };
}

// go shows another place. With replace, Back does not stop at the one that is left.
function go(place, { replace = false } = {}) {
  if (!framed && href(place) !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", href(place));
  Object.assign(here, place);
  return draw();
}

// anchor makes a real link of one from the server, so that it also opens in a new tab.
function anchor(link, properties, ...children) {
  const place = link.list ? { list: link.list } : { list: here.list, show: link.show };
  return el("a", { href: href(place), ariaCurrent: link.current ? "true" : null, ...properties }, ...children);
}

function followLink(event) {
  const target = event.target.closest("a")?.getAttribute("href");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (target.startsWith("#/")) {
    event.preventDefault();
    if (event.detail < 2) attempt(() => go(parseAddress(target)));
  } else if (backend.openLink) {
    event.preventDefault();
    attempt(() => backend.openLink(target));
  }
}
