package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxFileSize = 1 << 20

// layer reads and checks the file. One that was not found sets nothing.
func (f File) layer(home, userFile string) (layer, error) {
	if !f.Found {
		return layer{}, nil
	}
	text, err := readText(f.Path)
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		return layer{}, fmt.Errorf("%s: cannot read settings: %w; fix or remove it", f.Path, err)
	}
	l, err := decode(f.Path, text)
	if err != nil {
		return layer{}, err
	}
	if f.Kind == User && (l.Build != nil || l.Kernels != nil || l.Libs != nil) {
		return layer{}, fmt.Errorf("%s: [build], [kernel] and [lib] belong in a project's %s; move them there", f.Path, projectFileName)
	}
	if err := f.checkTrust(l, userFile); err != nil {
		return layer{}, err
	}
	err = l.anchor(filepath.Dir(f.Path), home)
	return l, err
}

// readText looks before it opens, since opening a pipe would wait for a writer.
func readText(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", errors.New("it is a link that leads nowhere")
	case err != nil:
		return "", err
	case info.IsDir():
		return "", errors.New("it is a folder")
	case !info.Mode().IsRegular():
		return "", errors.New("it is a pipe, socket or device")
	case info.Size() > maxFileSize:
		return "", fmt.Errorf("it is larger than %d MiB", maxFileSize>>20)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	// Some of the kernel's files pass for regular and empty, yet never end.
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(file, info.Size()), unicode.BOMOverride(transform.Nop)))
	return string(text), err
}
