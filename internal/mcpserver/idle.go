package mcpserver

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Idle answers a client on stdio and offers nothing. A second registration of
// the server runs this, since one that exited would be reported as failed.
func Idle(ctx context.Context, version string) error {
	return mcp.NewServer(&mcp.Implementation{Name: "takeover", Version: version}, nil).Run(ctx, &mcp.StdioTransport{})
}
