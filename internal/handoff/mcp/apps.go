package mcp

import (
	"context"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"takeover/internal/handoff"
)

// The names by which MCP Apps knows the viewer.
const (
	appsExtension = "io.modelcontextprotocol/ui"
	viewerURI     = "ui://conversation-handoff/viewer.html"
	viewerType    = "text/html;profile=mcp-app"
)

// Viewer is the page that a host of MCP Apps shows, and what it asks for.
type Viewer struct {
	Page func() string
	View func(store handoff.Service, address string) (any, error)
}

func (s *Server) readViewer(context.Context, *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
	return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{URI: viewerURI, MIMEType: viewerType, Text: s.Viewer.Page()}}}, nil
}

func hostsApps(client *sdk.ClientCapabilities) bool {
	return client != nil && client.Extensions[appsExtension] != nil
}

// toolsWithViewer adds the two tools that only the viewer needs to those of every client.
func (s *Server) toolsWithViewer() []tool {
	forViewer := []tool{
		newTool("handoff_view", "Show handoffs", "A list of handoffs, or a page of one, for the viewer.",
			reads, s.view, properties{"address": str("")}, "address"),
		newTool("handoff_restore", "Restore a handoff", "Bring back a handoff from the trash, unless a newer one has its key.",
			removes, s.restore, properties{"key": str(""), "version": atLeast(0, "0 is the last removed")}, "key"),
	}
	for _, t := range forViewer {
		t.Meta = sdk.Meta{"ui": map[string][]string{"visibility": {"app"}}}
	}
	return slices.Concat(s.tools(), handoverTools(), forViewer)
}

// hideViewerTools takes those two out of the SDK's list, which cannot differ by client.
func (s *Server) hideViewerTools(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		answer, err := next(ctx, method, request)
		if asked, ok := request.(*sdk.ListToolsRequest); ok && err == nil && !hostsApps(asked.ClientCapabilities()) {
			var plain []*sdk.Tool
			for _, t := range slices.Concat(s.tools(), handoverTools()) {
				plain = append(plain, t.Tool)
			}
			answer.(*sdk.ListToolsResult).Tools = plain
		}
		return answer, err
	}
}

func (s *Server) view(c call) (*result, error) {
	var request struct {
		Address string `json:"address"`
	}
	if err := c.decode(&request); err != nil {
		return nil, err
	}
	view, err := s.Viewer.View(c.store, request.Address)
	if err != nil {
		return nil, err
	}
	answer := say("The view is in this result's structured content.")
	answer.StructuredContent = view
	return answer, nil
}
