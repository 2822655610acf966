package setup

import (
	"fmt"
	"slices"
	"strings"

	"reins/agents/junie/config"
	"reins/internal/jsondoc"
)

// Finding is the state of one part of the set-up.
type Finding struct {
	Name, Detail string
	// Remedy is set if something is amiss.
	Remedy string
}

// Check says whether a Junie outside the tabs would run Reins's hooks and MCP server in a project.
func Check(setup *config.Setup) []Finding {
	hooks, wanted := checkHooks(setup)
	server, listed := checkServer(setup)
	if !wanted && !listed {
		return []Finding{{Name: "Team", Detail: "tabs need no set-up; `reins team init` adds Junie in a terminal or the IDE"}}
	}
	return []Finding{hooks, server}
}

func checkHooks(setup *config.Setup) (finding Finding, wanted bool) {
	finding.Name = "Team hooks"
	var loaded []*jsondoc.Doc
	for _, file := range setup.Configs {
		// Junie skips the hooks in a project's own config.json.
		if file.Scope != config.Project {
			loaded = append(loaded, file.Doc)
		}
	}
	if len(missingEvents(loaded...)) == 0 {
		return onPath(setup, finding, program, "Junie loads them by itself"), true
	}
	own, err := jsondoc.Read(hooksPath(setup))
	if err != nil {
		finding.Detail, finding.Remedy = err.Error(), "correct the file, or delete it and run `reins team init`"
		return finding, true
	}
	missing := missingEvents(append(loaded, own)...)
	if len(missing) > 0 {
		finding.Detail, finding.Remedy = "there is no hook for "+strings.Join(missing, ", "), "run `reins team init`"
		return finding, len(missing) < len(config.TeamEvents())
	}
	finding.Detail = "they load only with --config-location, so a plain `junie` does not check claims"
	finding.Remedy = fmt.Sprintf("start it with `%s`, or run `reins team init --user`", startWithHooks)
	return finding, true
}

func checkServer(setup *config.Setup) (finding Finding, listed bool) {
	finding.Name = "Team MCP server"
	servers, _ := setup.Servers() // a file that does not parse lists no server
	switch i := slices.IndexFunc(servers, isOurServer); {
	case i < 0:
		finding.Detail, finding.Remedy = "no MCP file that Junie reads here has the reins server", "run `reins team init`"
		return finding, false
	case servers[i].Parked:
		finding.Detail, finding.Remedy = "it is switched off", "run `reins project mcp enable "+servers[i].Name+"`"
		return finding, true
	default:
		return onPath(setup, finding, servers[i].Command, "in "+setup.Label(servers[i].File)), true
	}
}

func onPath(setup *config.Setup, finding Finding, command, detail string) Finding {
	if _, err := setup.Env.LookPath(command); err != nil {
		detail, finding.Remedy = command+" is not on PATH, so Junie cannot start it", "put the reins program on PATH"
	}
	finding.Detail = detail
	return finding
}
