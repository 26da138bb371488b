package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// Idle answers a client on stdio and offers nothing. A second registration of
// the server runs this, since one that exited would be reported as failed.
func Idle(ctx context.Context, version string) error {
	return sdk.NewServer(&sdk.Implementation{Name: "takeover", Version: version}, nil).Run(ctx, &sdk.StdioTransport{})
}
