package acp

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"reins/agents"
	"reins/internal/fault"
	"reins/internal/proc"
)

const protocolVersion = 1

// Profile describes an agent that speaks ACP, and makes it an agents.Agent.
type Profile struct {
	About   agents.Info
	Program string
	Args    []string
	// Project lists the files of a project that the agent acts on unasked.
	Project []agents.ProjectFile
	// Capabilities are added to the client's in initialize.
	Capabilities Object
	// Prepare adjusts the arguments and the environment before the process starts. Optional.
	Prepare func(*agents.Launch)
	// Login says how to log in. Optional.
	Login agents.Access
	// SaysGone holds its words for a session that it does not have, if it gives the error no code of its own.
	SaysGone []string
	// List lists past sessions, for an agent whose session/list leaves some out. Optional.
	List func(context.Context, agents.Launch) ([]agents.PastSession, error)
	// Dialect returns a session's quirks. Without it the agent is taken to be Plain.
	Dialect func(*Session) Dialect

	library library
}

// Info implements agents.Agent.
func (p *Profile) Info() agents.Info {
	info := p.About
	info.Program = p.Program
	return info
}

// Locate implements agents.Agent.
func (p *Profile) Locate(env proc.Env) (string, error) {
	path, err := env.LookPath(p.Program)
	if err != nil {
		return "", fault.Unavailable("%s is not installed (looked for %s on PATH); put it there, or use Install under Agents, or `reins agents install`", p.About.ID, p.Program)
	}
	return path, nil
}

// Loads implements agents.Agent.
func (p *Profile) Loads(dir string) ([]agents.Load, error) { return agents.ScanLoads(dir, p.Project) }

// Connect starts the agent and greets it, with no session. It returns the answer to initialize.
func (p *Profile) Connect(ctx context.Context, launch agents.Launch, handlers Handlers) (*Conn, gjson.Result, error) {
	conn, err := p.start(launch, handlers)
	if err != nil {
		return nil, gjson.Result{}, err
	}
	go conn.read()
	greeting, err := p.greet(ctx, conn)
	return conn, greeting, err
}

func (p *Profile) start(launch agents.Launch, handlers Handlers) (*Conn, error) {
	if launch.Args = slices.Concat(p.Args, launch.Args); p.Prepare != nil {
		p.Prepare(&launch)
	}
	process, err := launch.Supervisor.Start(proc.Command{Path: launch.Path, Args: launch.Args, Dir: launch.Dir, Env: launch.Env, OnStderr: handlers.Stderr})
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", p.About.Name, err)
	}
	return newConn(p.About.Name, process, handlers), nil
}

// greet ends the process if it fails.
func (p *Profile) greet(ctx context.Context, conn *Conn) (gjson.Result, error) {
	capabilities := Object{
		"fs": Object{"readTextFile": false, "writeTextFile": false}, "terminal": false,
		"elicitation": Object{"form": Object{}}, "session": Object{"compaction": Object{}, "cursors": Object{}},
	}
	maps.Copy(capabilities, p.Capabilities)
	greeting, err := conn.Call(ctx, "initialize", Object{
		"protocolVersion": protocolVersion, "clientInfo": Object{"name": "reins", "version": "1"}, "clientCapabilities": capabilities,
	})
	switch version := greeting.Get("protocolVersion"); {
	case err != nil && ctx.Err() != nil:
		err = fmt.Errorf("%s did not answer initialize: %w%s", p.About.Name, err, conn.lastWords())
	case err == nil && version.Int() != protocolVersion:
		err = fmt.Errorf("%s answered with ACP version %q, and Reins speaks version %d", p.About.Name, version.String(), protocolVersion)
	}
	if err != nil {
		conn.Process.Stop(0)
		conn.Close()
	}
	return greeting, err
}
