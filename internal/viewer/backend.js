// The two ways to reach the store. Both return objects with the same methods.

const SEARCH_LIMIT = 100;

class NeedsToken extends Error {}

// httpBackend talks to the `takeover serve` that served this page.
function httpBackend() {
  const setToken = (token) => sessionStorage.setItem("token", token.trim());
  // The token comes in the fragment, which is never sent, and leaves the address bar at once.
  function takeToken() {
    const token = new URLSearchParams(location.hash.slice(1)).get("token");
    if (!token) return;
    setToken(token);
    history.replaceState(null, "", location.pathname);
  }

  async function request(method, path, body) {
    const headers = { Authorization: "Bearer " + encodeURI(sessionStorage.getItem("token") ?? "") };
    const response = await fetch(path, { method, headers, body: body && JSON.stringify(body) }).catch(() => {
      throw new Error("The server does not answer. Is takeover serve still running?");
    });
    if (response.status === 401) throw new NeedsToken();
    const reply = await response.json();
    if (!response.ok) throw new Error(reply.error);
    return reply;
  }
  const at = (key) => "/handoff/" + encodeURIComponent(key);

  return {
    useLabel: "Copy for a chat",
    setToken,
    async start(refresh) {
      takeToken();
      addEventListener("hashchange", () => { takeToken(); refresh(); });
    },
    list: () => request("GET", "/handoff"),
    search: (query, tags) => request("POST", "/handoff/search", { query, tags_all: tags, limit: SEARCH_LIMIT }),
    load: (key) => request("GET", at(key)),
    clear: (key) => request("DELETE", at(key)),
    restore: (key) => request("POST", at(key) + "/restore"),
    addComment: (key, content) => request("POST", at(key) + "/comments", { content }),
    deleteComment: (key, id) => request("DELETE", at(key) + "/comments/" + encodeURIComponent(id)),
    async use(key) {
      await navigator.clipboard.writeText((await request("GET", at(key) + "/framed")).text);
      return "Copied. Paste it into any chat.";
    },
  };
}

// appBackend talks to the host of MCP Apps whose frame this page is in.
function appBackend() {
  const HEIGHT = 560;
  const waiting = new Map();
  let lastID = 0;

  const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  const request = (method, params) => new Promise((resolve, reject) => {
    waiting.set(++lastID, { resolve, reject });
    post({ id: lastID, method, params });
  });
  const textOf = (result) => result.content.map((part) => part.text).join("");
  async function tool(name, args) {
    const result = await request("tools/call", { name: "handoff_" + name, arguments: args });
    if (result.isError) throw new Error(textOf(result));
    return result;
  }
  function follow(context) {
    if (context?.theme) document.documentElement.dataset.theme = context.theme;
  }

  addEventListener("message", ({ source, data }) => {
    if (source !== parent || data?.jsonrpc !== "2.0") return;
    if (!data.method) {
      const caller = waiting.get(data.id);
      waiting.delete(data.id);
      if (data.error) caller?.reject(new Error(data.error.message));
      else caller?.resolve(data.result);
    } else if (data.method === "ui/notifications/host-context-changed") {
      follow(data.params);
    } else if (data.method === "ping" || data.method === "ui/resource-teardown") {
      post({ id: data.id, result: {} });
    } else if (data.id !== undefined) {
      post({ id: data.id, error: { code: -32601, message: "Method not found" } });
    }
  });

  return {
    useLabel: "Load into the chat",
    // The result that opened the page is not used: it may be from a chat of long ago.
    async start() {
      const host = await request("ui/initialize", {
        protocolVersion: "2026-01-26", appInfo: { name: "takeover", version: "1" }, appCapabilities: {},
      });
      follow(host.hostContext);
      post({ method: "ui/notifications/initialized", params: {} });
      post({ method: "ui/notifications/size-changed", params: { height: HEIGHT } });
    },
    list: async () => (await tool("list", {})).structuredContent.handoffs,
    async search(query, tags) {
      const text = textOf(await tool("search", { query, tags_all: tags, limit: SEARCH_LIMIT }));
      return text.startsWith("[") ? JSON.parse(text) : [];
    },
    load: async (key) => (await tool("load", { key, output: "structured" })).structuredContent,
    clear: (key) => tool("clear", { key }),
    restore: (key) => tool("restore", { key }),
    addComment: (key, content) => tool("add_comment", { key, content }),
    deleteComment: (key, id) => tool("delete_comment", { key, comment_id: id }),
    async use(key) {
      const text = "Here is a saved handoff to go on from.\n\n" + textOf(await tool("load", { key, output: "text" }));
      const sent = await request("ui/message", { role: "user", content: [{ type: "text", text }] });
      if (sent?.isError) throw new Error("The chat did not take the message.");
      return "Loaded into the chat.";
    },
  };
}

