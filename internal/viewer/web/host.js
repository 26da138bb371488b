// The backend in a host of MCP Apps, whose frame this page is in. It has the store alone.

function hostBackend() {
  const HEIGHT = 560;
  const waiting = new Map();
  let lastID = 0, started = false;

  const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  const request = (method, params) => new Promise((resolve, reject) => {
    waiting.set(++lastID, { resolve, reject });
    post({ id: lastID, method, params });
  });
  async function tool(name, args) {
    const result = await request("tools/call", { name: "handoff_" + name, arguments: args });
    if (result.isError) throw new Error(result.content.map((part) => part.text).join("").replace(/^Error: /, ""));
    return result.structuredContent;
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
    sections: { handoffs: "Handoffs", trash: "Trash" },
    searchLabel: "Search handoffs",
    useLabel: "Load into the chat",
    useHint: "load",
    // The result that opened the page is not used: it may be from a chat of long ago.
    async start() {
      if (started) return;
      started = true;
      const host = await request("ui/initialize", {
        protocolVersion: "2026-01-26", appInfo: { name: "takeover", version: "1" }, appCapabilities: {},
      });
      follow(host.hostContext);
      post({ method: "ui/notifications/initialized", params: {} });
      post({ method: "ui/notifications/size-changed", params: { height: HEIGHT } });
    },
    view: (address) => tool("view", { address }),
    clear: (key) => tool("clear", { key }),
    restore: (key, version = 0) => tool("restore", { key, version }),
    addComment: (key, content, author) => tool("add_comment", { key, content, ...(author && { author }) }),
    deleteComment: (key, id) => tool("delete_comment", { key, comment_id: id }),
    openLink: (url) => request("ui/open-link", { url }),
    async use(handoff) {
      const text = "Here is a saved handoff to go on from.\n\n" + handoff;
      const sent = await request("ui/message", { role: "user", content: [{ type: "text", text }] });
      if (sent?.isError) throw new Error("The chat did not take the message.");
      return "Loaded into the chat.";
    },
  };
}
