package login

import (
	"os"
	"regexp"
	"strings"

	"github.com/joho/godotenv"

	"reins/internal/fault"
	"reins/internal/proc"
	"reins/internal/textfile"
	"reins/internal/workspace"
)

// envFile is the path of reins.env. It is read at each use, so a change needs no restart.
type envFile string

// read returns the variables that the file sets. It may refer to $HOME and $PATH of base.
func (f envFile) read(base proc.Env) (proc.Env, error) {
	data, err := textfile.Read(string(f))
	if len(data) == 0 {
		return nil, err
	}
	known := map[string]string{"HOME": base.Get("HOME"), "PATH": base.Get("PATH")}
	preamble, _ := godotenv.Marshal(known)
	values, err := f.parse(preamble+"\n", textfile.Clean(data))
	var env proc.Env
	for name, value := range values {
		if value != known[name] {
			env = append(env, name+"="+value)
		}
	}
	return env, err
}

func (f envFile) parse(preamble, text string) (map[string]string, error) {
	values, err := godotenv.Unmarshal(preamble + text + "\n")
	if _, nameless := values[""]; err == nil && !nameless {
		return values, nil
	}
	// The library's error quotes the rest of the file, keys included, so only the line's number is told.
	good, number, start := 0, 0, ""
	for line := range strings.Lines(text + "\n") {
		number, start = number+1, start+line
		if values, err := godotenv.Unmarshal(start); err == nil && values[""] == "" {
			good = number
		}
	}
	return nil, fault.Invalid("line %d of %s is not NAME=value; correct it or remove it", good+1, f)
}

// write sets a variable, or removes it if value is empty. The other lines stay as the user wrote them.
func (f envFile) write(name, value string) error {
	data, err := textfile.Read(string(f))
	if err != nil {
		return err
	}
	text := textfile.Clean(data)
	if _, err := f.parse("", text); err != nil {
		return err
	}
	kept := regexp.MustCompile(`(?m)^[ \t]*(export[ \t]+)?`+regexp.QuoteMeta(name)+`[ \t]*[=:].*\n?`).ReplaceAllString(text, "")
	if value == "" && kept == text {
		return nil
	}
	if value != "" {
		if kept != "" && !strings.HasSuffix(kept, "\n") {
			kept += "\n"
		}
		kept += name + "='" + value + "'\n"
		if data != nil {
			if err := os.Chmod(string(f), 0o600); err != nil {
				return err
			}
		}
	}
	return workspace.WriteFile(string(f), textfile.Like(data, kept), 0o600)
}
