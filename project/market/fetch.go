package market

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"reins/internal/fault"
	"reins/internal/textfile"
	"reins/internal/workspace/git"
	"reins/project/edit"
)

const (
	// fetchTimeout is ample for a shallow clone, and ends one that waits for a password.
	fetchTimeout = 2 * time.Minute
	// maxRedirects is the standard client's limit.
	maxRedirects = 10
)

// copies guards the downloaded copies while one is replaced or read.
var copies sync.Mutex

// local returns a folder with the source's content. It downloads if there is no copy, or if fresh is set.
func (s Store) local(ctx context.Context, source Source, fresh bool) (string, error) {
	if source.kind == folder {
		return source.Address, nil
	}
	dir := s.copyOf(source)
	if _, err := os.Stat(dir); err == nil && !fresh {
		return dir, nil
	}
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return "", err
	}
	staging, err := os.MkdirTemp(s.Dir, "fetch-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(staging)
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	if behind, ok := source.repositoryBehind(); ok || source.kind == repository {
		err = clone(ctx, behind, staging)
	} else {
		err = download(ctx, source.Address, filepath.Join(staging, bareManifest))
	}
	if err != nil {
		return "", fault.Unavailable("cannot fetch %s: %w", source.Address, err)
	}
	return dir, errors.Join(os.RemoveAll(dir), os.Rename(staging, dir))
}

func (s Store) copyOf(source Source) string {
	return filepath.Join(s.Dir, edit.Version([]byte(source.Address+"#"+source.ref)))
}

func clone(ctx context.Context, source Source, dir string) error {
	if strings.HasPrefix(source.ref, "-") || strings.ContainsAny(source.ref, ":+* ") {
		return fault.Invalid("%q is not a branch, tag or commit", source.ref)
	}
	// Fetching, unlike cloning, takes a commit as well as a branch.
	for _, args := range [][]string{
		{"init", "--quiet", "--template="},
		{"fetch", "--quiet", "--depth=1", "--", source.Address, cmp.Or(source.ref, "HEAD")},
		// The files must be the same for everyone, and the user's hooks are for their own repositories.
		{"-c", "core.autocrlf=false", "-c", "core.eol=lf", "-c", "core.hooksPath=" + os.DevNull, "checkout", "--quiet", "FETCH_HEAD"},
	} {
		if _, err := (git.Repo{Dir: dir}).Run(ctx, args...); err != nil {
			return err
		}
	}
	return os.RemoveAll(filepath.Join(dir, ".git"))
}

func download(ctx context.Context, address, path string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	client := http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) >= maxRedirects || next.URL.Scheme != "https" && next.URL.Host != request.URL.Host {
			return errors.New("it redirects without end, or to plain HTTP")
		}
		return nil
	}}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return errors.New("the server answered " + response.Status)
	}
	// One byte over the limit lets the reader say that it is too large.
	data, err := io.ReadAll(io.LimitReader(response.Body, textfile.MaxSize+1))
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}
