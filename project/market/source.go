// Package market reads extension marketplaces: folders, git repositories and
// marketplace.json addresses, in Junie's format or Claude's.
package market

import (
	"net"
	"net/url"
	"os"
	"regexp"
	"strings"
	"sync"

	"reins/agents/junie/config"
	"reins/internal/fault"
	"reins/internal/workspace"
	"reins/project/secret"
)

// Official is the marketplace that Junie comes with.
const Official = "https://github.com/JetBrains/junie-extensions"

// OfficialID is Junie's id of Official.
const OfficialID = "github-JetBrains-junie-extensions"

type kind int

const (
	folder kind = iota
	repository
	manifestURL
)

// Source is where a marketplace is.
type Source struct {
	// Address is a real path or a URL.
	Address string
	// ID is Junie's name for it, which is known only for a GitHub repository.
	ID string

	kind kind
	ref  string
}

var forms = sync.OnceValue(func() (f struct{ github, githubFile, scp *regexp.Regexp }) {
	f.github = regexp.MustCompile(`^(https://github\.com/|git@github\.com:|)(\w[\w-]*)/([\w.-]+?)(?:\.git)?/?$`)
	f.githubFile = regexp.MustCompile(`^https://(?:raw\.githubusercontent\.com/([\w-]+/[\w.-]+)|github\.com/([\w-]+/[\w.-]+)/(?:blob|raw))/` +
		`(?:refs/heads/)?(.+)/\.(?:junie-extension|claude-plugin)/marketplace\.json$`)
	f.scp = regexp.MustCompile(`^\w[\w.-]*@\w[\w.-]*:[^:]+$`)
	return f
})

// ParseSource reads a marketplace's place as people give it.
func ParseSource(setup *config.Setup, text string) (Source, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return Source{}, fault.Invalid("give the marketplace's folder, git URL or marketplace.json URL")
	}
	if _, err := os.Stat(setup.Expand(setup.Dir, text)); err != nil {
		if source, isRemote, err := parseRemote(text); isRemote {
			return source, err
		}
	}
	if address, err := url.Parse(text); err == nil && address.Scheme == "file" {
		if text = address.Path; strings.HasSuffix(text, ".git") {
			return Source{Address: address.String(), kind: repository}, nil
		}
	}
	dir, err := workspace.Folder(setup.Expand(setup.Dir, text))
	return Source{Address: dir, kind: folder}, err
}

func parseRemote(text string) (source Source, isRemote bool, err error) {
	if m := forms().github.FindStringSubmatch(text); m != nil {
		if m[1] == "" {
			m[1] = "https://github.com/"
		}
		return Source{Address: m[1] + m[2] + "/" + m[3], ID: "github-" + m[2] + "-" + m[3], kind: repository}, true, nil
	}
	if forms().scp.MatchString(text) {
		return Source{Address: text, kind: repository}, true, nil
	}
	if !strings.Contains(text, "://") || strings.HasPrefix(text, "file:") {
		return Source{}, false, nil
	}
	address, err := url.Parse(text)
	if err != nil || address.Host == "" {
		return Source{}, true, fault.Invalid("%q is not a valid address", secret.Text(text))
	}
	if err := checkAddress(address); err != nil {
		return Source{}, true, err
	}
	if strings.HasSuffix(address.Path, ".json") && address.Scheme != "ssh" {
		return Source{Address: text, kind: manifestURL}, true, nil
	}
	return Source{Address: text, kind: repository}, true, nil
}

// checkAddress refuses what would be saved with a password in it, or lets the network swap the code.
func checkAddress(address *url.URL) error {
	local := address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback()
	_, hasPassword := address.User.Password()
	switch {
	case address.Scheme != "https" && address.Scheme != "ssh" && (address.Scheme != "http" || !local):
		return fault.Invalid("an extension can run programs, so it must come over https or ssh, not %s", address.Scheme)
	case hasPassword, secret.Text(address.User.String()+" "+address.RawQuery) != address.User.String()+" "+address.RawQuery:
		return fault.Invalid("the address has a password or token in it, and would be saved; use git's credential helper instead")
	}
	return nil
}

// repositoryBehind returns the GitHub repository that a manifest's address points into.
func (s Source) repositoryBehind() (Source, bool) {
	m := forms().githubFile.FindStringSubmatch(s.Address)
	if m == nil {
		return s, false
	}
	return Source{Address: "https://github.com/" + m[1] + m[2], ref: m[3], kind: repository}, true
}
