package main

import (
	"fmt"
	"strings"

	"reins/e2e/standin/script"
)

const demoPlan = `think The task is small, so the plan has three steps.
plan Add a greeting | Write greet.sh | Run it | Report back
`

const demoBuild = `think I will look at the folder first, then add a small script and run it.
pause 600
steps [>] Write greet.sh | Run it | Report back
read README.md
pause 400
write greet.sh #!/bin/sh\n# Asked for with: %s\necho "Hello from the stand-in"\n
steps [x] Write greet.sh | [>] Run it | Report back
pause 400
run sh greet.sh
steps [x] Write greet.sh | [x] Run it | [x] Report back
type 30 **This is a stand-in for Junie, not a model.** It plays the same turn whatever you ask, so that you can try ` +
	`Reins with no account.\n\nIt wrote this script, then tried to run it:\n\n` +
	"```sh\\necho \"Hello from the stand-in\"\\n```" + `\n\nThings to try next:\n\n` +
	`- Pair your phone, and answer the next approval there.\n- Turn on **Plan** and send another message.\n- Press **Stop** while it works.`

// demoSteps is the one turn that the demo plays, whatever it is asked.
func demoSteps(prompt string, planning bool) []script.Step {
	text := fmt.Sprintf(demoBuild, strings.ReplaceAll(script.LastLine(prompt), `\`, ""))
	if planning {
		text = demoPlan + text
	}
	return script.Parse(text, func(string) bool { return true })
}
