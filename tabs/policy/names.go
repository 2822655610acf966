package policy

import (
	"path"
	"slices"
	"strings"
)

// Patterns for one element of a path, in lower case, between spaces.
const (
	secretNames = ".env .env.* .env-* .env_* *.env .envrc .dev.vars .netrc _netrc .npmrc .yarnrc.yml .pypirc .pgpass " +
		".htpasswd .git-credentials .vault-token .ssh .gnupg .aws .azure .kube .docker kubeconfig id_rsa* id_dsa* " +
		"id_ecdsa* id_ed25519* *.pem *.key *.p8 *.p12 *.pfx *.jks *.keystore *.kdbx *.ppk *.tfvars *.tfstate* " +
		"secrets .secrets .secret credentials .credentials service-account*.json client_secret*.json"
	// secretStems are secret as data, but not as source code: secrets.yaml, not secrets.go.
	secretStems    = "secret secrets *.secrets credentials *_credentials *-credentials .credentials auth token"
	dataExtensions = ".json .yml .yaml .toml .ini .txt .xml .csv .properties .conf"
	// templateEndings mark a secret file's blank form, which is made to be committed.
	templateEndings = ".env.example .env.sample .env.template .env.dist"
	// configNames can hold keys, or name programs that git, an agent or an editor then runs unasked.
	configNames = ".git .gitconfig .husky .githooks .junie .claude .claude.json .codex .gemini .copilot .opencode " +
		"opencode.json opencode.jsonc .cursor .agents .reins .mcp.json mcp.json mcp-config.json .vscode .idea .ripgreprc"
	// instructionNames steer agents. HEAD would make a folder a bare repository, with a configuration of its own.
	instructionNames = "agents.md agents.*.md claude.md claude.*.md gemini.md .cursorrules .aiignore .geminiignore .github head"
)

// guarded reports whether a project's path, with forward slashes, always needs the user.
func guarded(relative string) bool {
	return slices.ContainsFunc(strings.Split(relative, "/"), func(element string) bool {
		return private(element) || matches(instructionNames, plainName(element))
	})
}

// private reports whether a file or folder of this name may hold secrets.
func private(element string) bool {
	name := plainName(element)
	if matches(templateEndings, name) {
		return false
	}
	extension := path.Ext(name)
	return matches(secretNames, name) || matches(configNames, name) ||
		matches(dataExtensions, extension) && matches(secretStems, strings.TrimSuffix(name, extension))
}

// plainName undoes the spellings that macOS and Windows take for the same file.
func plainName(element string) string {
	name, _, _ := strings.Cut(element, ":")
	return strings.ToLower(strings.ToUpper(strings.TrimRight(name, ". ")))
}

func matches(patterns, name string) bool {
	for pattern := range strings.FieldsSeq(patterns) {
		if matched, _ := path.Match(pattern, name); matched {
			return true
		}
	}
	return false
}
