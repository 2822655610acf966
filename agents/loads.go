package agents

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"reins/internal/jsondoc"
	"reins/internal/textfile"
	"reins/internal/transcript"
)

// maxRunsBytes keeps one entry of the trust prompt readable. The fingerprint covers all of it.
const maxRunsBytes = 2000

// ProjectFile says where in a project an agent finds things that it runs or obeys unasked.
type ProjectFile struct {
	// Glob is relative to the project, with forward slashes.
	Glob string
	// Keys are the members that matter, of a JSON file or of a Markdown file's front matter.
	// With none, the whole file does, in any format.
	Keys []string
	// Below is set if the agent also loads it from any subfolder that it works in.
	Below bool
}

// ScanLoads lists what such files hold, in dir and in the folders above it as far as the top of its repository.
func ScanLoads(dir string, files []ProjectFile) (loads []Load, err error) {
	above := ProjectFolders(dir)
	for _, file := range files {
		folders := above
		if file.Below {
			top, _, _ := strings.Cut(file.Glob, "/")
			below, all := foldersHolding(top, dir)
			if folders = slices.Concat(above, below); !all {
				const unseen = "this folder has too many below it to look through"
				loads = append(loads, newLoad("**/"+file.Glob, "whatever is there", unseen, unseen))
			}
		}
		for _, folder := range folders {
			found, err := file.loadsIn(folder, dir)
			if err != nil {
				return nil, err
			}
			loads = append(loads, found...)
		}
	}
	return loads, nil
}

// loadsIn reads the files in one folder, and names them relative to dir.
func (file ProjectFile) loadsIn(folder, dir string) (loads []Load, err error) {
	matches, err := fs.Glob(os.DirFS(folder), file.Glob)
	for _, match := range matches {
		path := filepath.Join(folder, match)
		if info, err := os.Stat(path); err != nil || info.IsDir() {
			continue
		}
		read, loadsOf := textfile.Read, loadsIn
		if filepath.Ext(path) == ".md" && len(file.Keys) > 0 {
			read, loadsOf = readDefinition, frontMatterLoads
		}
		data, err := read(path)
		if err != nil {
			return nil, err
		}
		shown, _ := filepath.Rel(dir, path) // both are absolute
		loads = append(loads, loadsOf(filepath.ToSlash(shown), data, file.Keys)...)
	}
	return loads, err
}

func loadsIn(file string, data []byte, keys []string) (loads []Load) {
	doc, err := jsondoc.Parse(file, data)
	if err != nil || len(keys) == 0 {
		// The agent may make sense of a file that Reins cannot, so it is shown whole.
		text := strings.TrimSpace(textfile.Clean(data))
		if text == "" {
			return nil
		}
		return []Load{newLoad(file, filepath.Base(file), text, text)}
	}
	for _, key := range keys {
		node := doc.Get(key)
		if node.Exists() && !node.IsObject() {
			loads = append(loads, loadOf(file, key, node))
		}
		for name, member := range node.Members() {
			loads = append(loads, loadOf(file, name, member))
		}
	}
	return loads
}

func loadOf(file, name string, node jsondoc.Node) Load {
	source := strings.Join(strings.Fields(string(node.Raw())), " ")
	return newLoad(file, name, cmp.Or(strings.Join(commandsIn(node), "; "), source), string(node.Raw()))
}

func newLoad(file, name, runs, source string) Load {
	if len(runs) > maxRunsBytes {
		runs = transcript.Head(runs, maxRunsBytes) + "… (read the file for the rest)"
	}
	return Load{File: file, Name: name, Runs: runs, Source: source}
}

// commandsIn finds the commands and addresses in a definition, however deep.
func commandsIn(node jsondoc.Node) (commands []string) {
	var words []string
	for _, key := range []string{"command", "args", "bash", "powershell", "url", "httpUrl"} {
		for _, word := range append(node.Get(key).Items(), node.Get(key)) {
			if word.IsString() {
				words = append(words, word.Text())
			}
		}
	}
	if words != nil {
		return []string{strings.Join(words, " ")}
	}
	children := node.Items()
	for _, member := range node.Members() {
		children = append(children, member)
	}
	for _, child := range children {
		commands = append(commands, commandsIn(child)...)
	}
	return commands
}
