package tabs

import (
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"reins/agents"
	"reins/internal/fault"
	"reins/internal/transcript"
)

const (
	// MaxAttachmentBytes is above any file that an agent can usefully read.
	MaxAttachmentBytes = 25 << 20
	// maxImageBytes is the least that the model providers take for one image. The page scales photos to fit.
	maxImageBytes = 5 << 20
	// sniffBytes is what http.DetectContentType looks at.
	sniffBytes = 512
)

var photoExtensions = []string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".heic", ".heif"}

// attachments keeps uploads as <dir>/<tab>/<id>/<name>.
type attachments struct{ dir string }

// Attach stores a file for a later message. Its type is judged by content, never by name.
func (m *Manager) Attach(tab, name string, content io.Reader) (transcript.Attachment, error) {
	if _, err := m.Get(tab); err != nil {
		return transcript.Attachment{}, err
	}
	name = path.Base(strings.ReplaceAll(name, `\`, "/"))
	if name == "." || !filepath.IsLocal(name) {
		return transcript.Attachment{}, fault.Invalid("%q cannot be the name of a file", name)
	}
	id := newID()
	folder := filepath.Join(m.attachments.dir, tab, id)
	attachment, err := m.attachments.store(tab, id, name, content)
	if err != nil {
		err = errors.Join(err, os.RemoveAll(folder))
	}
	return attachment, err
}

func (a attachments) store(tab, id, name string, content io.Reader) (attachment transcript.Attachment, err error) {
	folder := filepath.Join(a.dir, tab, id)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return attachment, err
	}
	file, err := os.OpenFile(filepath.Join(folder, name), os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return attachment, err
	}
	size, err := io.Copy(file, io.LimitReader(content, MaxAttachmentBytes+1))
	if err := errors.Join(err, file.Close()); err != nil {
		return attachment, err
	}
	if attachment, err = a.find(tab, id); err != nil {
		return attachment, err
	}
	switch {
	case size > MaxAttachmentBytes:
		err = fault.New(http.StatusRequestEntityTooLarge, "%s is over %d MiB, the most that can be attached", name, MaxAttachmentBytes>>20)
	case agents.IsImage(attachment.Type) && size > maxImageBytes:
		err = fault.New(http.StatusRequestEntityTooLarge, "%s is over %d MiB, the most that models take for an image; scale it down", name, maxImageBytes>>20)
	case !agents.IsImage(attachment.Type) && slices.Contains(photoExtensions, strings.ToLower(path.Ext(name))):
		err = fault.Invalid("%s does not hold a PNG, JPEG, GIF or WebP image, which are the kinds that models take; convert it first", name)
	}
	return attachment, err
}

// find describes an upload from what is on disk, whatever a client says of it.
func (a attachments) find(tab, id string) (transcript.Attachment, error) {
	entries, err := fs.ReadDir(os.DirFS(filepath.Join(a.dir, tab)), id)
	if err != nil || len(entries) != 1 || !entries[0].Type().IsRegular() {
		return transcript.Attachment{}, fault.NotFound("this tab has no attachment %q; attach the file again", id)
	}
	attachment := transcript.Attachment{ID: id, Name: entries[0].Name()}
	file, err := os.Open(a.file(tab, attachment).Path)
	if err != nil {
		return attachment, err
	}
	defer func() { _ = file.Close() }()
	start, err := io.ReadAll(io.LimitReader(file, sniffBytes))
	attachment.Type, _, _ = strings.Cut(http.DetectContentType(start), ";")
	return attachment, err
}

func (a attachments) file(tab string, attachment transcript.Attachment) agents.File {
	return agents.File{Name: attachment.Name, Type: attachment.Type, Path: filepath.Join(a.dir, tab, attachment.ID, attachment.Name)}
}

// share gives a fork its parent's uploads.
func (a attachments) share(from, to string) error {
	if _, err := os.Stat(filepath.Join(a.dir, from)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return os.CopyFS(filepath.Join(a.dir, to), os.DirFS(filepath.Join(a.dir, from)))
}

// Attachment returns one of a tab's uploads, or a file that was imported with a past conversation.
func (m *Manager) Attachment(tab, id string) (agents.File, error) {
	if !filepath.IsLocal(tab) {
		return agents.File{}, errNoTab(tab)
	}
	attachment, err := m.attachments.find(tab, id)
	return m.attachments.file(tab, attachment), err
}
