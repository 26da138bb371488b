package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"takeover/internal/viewer"
)

// The names by which MCP Apps knows the viewer.
const (
	appsExtension = "io.modelcontextprotocol/ui"
	viewerURI     = "ui://conversation-handoff/viewer.html"
	viewerType    = "text/html;profile=mcp-app"
)

func readViewer(context.Context, *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
	return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{URI: viewerURI, MIMEType: viewerType, Text: viewer.Page()}}}, nil
}

func hostsApps(client *sdk.ClientCapabilities) bool {
	return client != nil && client.Extensions[appsExtension] != nil
}

// toolsWithViewer adds what the viewer needs to the tools of every client: undo,
// and a conversation as data. Only a host of MCP Apps is told of the two.
func (s *Server) toolsWithViewer() []tool {
	restore := newTool("handoff_restore", "Restore a handoff", "Bring back the version of a handoff that was last cleared or evicted, unless a newer one has its key.",
		removes, s.restore, properties{"key": str("")}, "key")
	restore.Meta = sdk.Meta{"ui": map[string][]string{"visibility": {"app"}}}
	tools := s.tools()
	for _, t := range tools {
		if t.Name == loadName {
			t.input.Properties["output"] = oneOf("For the viewer. Leave it out", asText, asStructured, asMessages)
		}
	}
	return append(append(tools, handoverTools()...), restore)
}

// hideViewerTools takes those two out of the SDK's list, which cannot differ by client.
func (s *Server) hideViewerTools(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		answer, err := next(ctx, method, request)
		if asked, ok := request.(*sdk.ListToolsRequest); ok && err == nil && !hostsApps(asked.ClientCapabilities()) {
			var plain []*sdk.Tool
			for _, t := range s.tools() {
				plain = append(plain, t.Tool)
			}
			answer.(*sdk.ListToolsResult).Tools = plain
		}
		return answer, err
	}
}
