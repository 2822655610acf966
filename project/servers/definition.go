package servers

import (
	"net/url"
	"slices"
	"strings"

	"reins/agents/junie/config"
	"reins/internal/api"
	"reins/internal/fault"
	"reins/project/secret"
)

// unmask puts back each secret of old that was sent as the mask it was listed with.
func unmask(given api.ServerDefinition, old config.Definition) (config.Definition, error) {
	var err error
	restore := func(text, was, shown string) string {
		if text == shown {
			return was
		}
		if strings.Contains(text, secret.Mask) {
			err = fault.Invalid("%q has a masked secret in it but is not as it was listed; type the whole value", text)
		}
		return text
	}
	values := func(given, old map[string]string) map[string]string {
		plain := map[string]string{}
		for name, value := range given {
			plain[name] = restore(value, old[name], secret.Value(old[name]))
		}
		return plain
	}
	definition := config.Definition{
		Command: restore(strings.TrimSpace(given.Command), old.Command, secret.Text(old.Command)),
		URL:     restore(strings.TrimSpace(given.URL), old.URL, secret.Text(old.URL)),
		Env:     values(given.Env, old.Env),
		Headers: values(given.Headers, old.Headers),
	}
	hidden := map[[2]string][]string{}
	shown := secret.Args(old.Args)
	for i := range shown {
		hidden[argKey(shown, i)] = append(hidden[argKey(shown, i)], old.Args[i])
	}
	for i, arg := range given.Args {
		if key := argKey(given.Args, i); len(hidden[key]) > 0 {
			arg, hidden[key] = hidden[key][0], hidden[key][1:]
		} else {
			arg = restore(arg, "", "")
		}
		definition.Args = append(definition.Args, arg)
	}
	return definition, err
}

// argKey identifies a listed argument. Bare masks look alike, so the argument in front tells them apart.
func argKey(args []string, i int) [2]string {
	if args[i] == secret.Mask && i > 0 {
		return [2]string{args[i-1], args[i]}
	}
	return [2]string{"", args[i]}
}

func validate(d config.Definition, ms int) error {
	address, err := url.Parse(d.URL)
	switch {
	case (d.Command == "") == (d.URL == ""):
		return fault.Invalid("a server needs either a command or a URL")
	case d.URL != "" && (err != nil || address.Host == "" || !slices.Contains([]string{"http", "https"}, address.Scheme)):
		return fault.Invalid("%q is not an http or https address", secret.Text(d.URL))
	case d.URL != "" && len(d.Args)+len(d.Env) > 0:
		return fault.Invalid("a remote server takes headers, not arguments or variables")
	case d.Command != "" && len(d.Headers) > 0:
		return fault.Invalid("a local server takes arguments and variables, not headers")
	case ms != 0 && (ms < minTimeout || ms > maxTimeout):
		return fault.Invalid("the timeout is in milliseconds, from %d to %d; Junie would ignore %d", minTimeout, maxTimeout, ms)
	}
	for _, values := range []map[string]string{d.Env, d.Headers} {
		for name := range values {
			if name == "" || strings.ContainsAny(name, "=: \t\r\n") {
				return fault.Invalid("the name of a variable or header must be one word, without = or :")
			}
		}
	}
	return nil
}
