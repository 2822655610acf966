package projecttest

import (
	"context"
	"fmt"
	"os"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"reins/internal/leaks"
	"reins/internal/proc"
)

// ServeArg makes a test binary that uses Main act as an MCP server.
const ServeArg = "serve-mcp"

// Server is a real MCP server with one tool, "read", which returns the file at path.
func Server(path string) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "reader", Version: "1.0"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "read", Description: "Reads a file"},
		func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
			data, err := os.ReadFile(path)
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(data)}}}, nil, err
		})
	return server
}

// Main runs the tests, or Server on stdio if the arguments are ServeArg and a path.
func Main(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != ServeArg {
		leaks.Main(m)
		return
	}
	if err := Server(os.Args[2]).Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
}

// Supervisor returns one that ends with the test.
func Supervisor(t *testing.T) *proc.Supervisor {
	t.Helper()
	supervisor, err := proc.NewSupervisor(t.TempDir())
	require.NoError(t, err)
	t.Cleanup(supervisor.Close)
	return supervisor
}
