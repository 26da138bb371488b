// The backend in a browser: the `takeover serve` that served this page.

class NeedsToken extends Error {}
class Unreachable extends Error {}
class KeyTaken extends Error {}

function serverBackend() {
  const PATIENCE = 4000; // for a change or a poll; a suspended server accepts a connection and never answers

  async function request(method, path, { body, token = localStorage.getItem("token"), signal = AbortSignal.timeout(PATIENCE) } = {}) {
    const headers = { Authorization: "Bearer " + (token ?? "").replace(/[^ -~]/g, "?") };
    let response, reply;
    try {
      response = await fetch(path, { method, headers, signal, body: body && JSON.stringify(body) });
      reply = await response.json();
    } catch (error) {
      throw error.name === "AbortError" ? error : new Unreachable("The server did not answer.");
    }
    if (response.ok) return reply;
    throw new ({ 401: NeedsToken, 409: KeyTaken }[response.status] ?? Error)(reply.error);
  }
  const at = (key) => "/handoff/" + encodeURIComponent(key);
  const secretsIn = (text) => new URLSearchParams(text.includes("#") ? text.slice(text.indexOf("#") + 1) : "");

  // The token is kept for the origin, not in a cookie, which every port of this machine would get.
  async function signIn(linkOrToken) {
    const token = secretsIn(linkOrToken).get("token") ?? linkOrToken.trim();
    await request("GET", "/viewer/revision", { token });
    localStorage.setItem("token", token);
  }

  return {
    sections: { open: "Open", projects: "Projects", handoffs: "Handoffs", trash: "Trash" },
    searchLabel: "Search everything",
    useLabel: "Copy for a chat",
    useHint: "copy",
    signIn,
    // A secret comes in the fragment, which is never sent, and leaves the address bar at once.
    async start() {
      const { hash } = location, secrets = secretsIn(hash);
      if (hash.startsWith("#/") || !secrets.has("token") && !secrets.has("ticket")) return;
      history.replaceState(null, "", location.pathname);
      try {
        await signIn(secrets.has("ticket") ? (await request("POST", "/viewer", { token: secrets.get("ticket") })).token : hash);
      } catch (error) {
        if (!(error instanceof NeedsToken)) throw error; // the token that is kept may still serve
      }
    },
    view: (address, signal = null) => request("GET", "/viewer/" + address, { signal }),
    revision: () => request("GET", "/viewer/revision"),
    clear: (key) => request("DELETE", at(key)),
    restore: (key, version = 0, replace = false) => request("POST", `${at(key)}/restore?version=${version}&replace=${replace}`),
    addComment: (key, content, author) => request("POST", at(key) + "/comments", { body: { content, author } }),
    deleteComment: (key, id) => request("DELETE", at(key) + "/comments/" + encodeURIComponent(id)),
    async use(text) {
      await navigator.clipboard.writeText(text);
      return "Copied. Paste it into any chat.";
    },
  };
}
