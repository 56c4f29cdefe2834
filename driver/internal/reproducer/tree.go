package reproducer

import (
	"archive/tar"
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// mirror is the folder of the archive that stands for the root of the file system.
const mirror = "files"

// A tree holds the entries of an archive, by their names.
type tree map[string]entry

type entry struct {
	mode fs.FileMode
	// data is a file's contents, or a link's target.
	data []byte
}

// rooted returns an absolute path as it lies under [mirror], with a slash in front.
func rooted(absolute string) string {
	volume := filepath.VolumeName(absolute)
	if volume != "" {
		absolute = "/" + strings.Trim(volume, `:\`) + absolute[len(volume):]
	}
	return filepath.ToSlash(absolute)
}

// follow adds each folder and link on the way to an absolute path, and returns where that ends.
// Links stay links, since "link/.." and "#pragma once" would tell them from copies.
func (t tree) follow(absolute string) (string, error) {
	const mostLinks = 40
	split := func(path string) []string {
		return strings.Split(filepath.ToSlash(path[len(filepath.VolumeName(path)):]), "/")
	}
	top := func(path string) string { return filepath.VolumeName(path) + string(filepath.Separator) }
	here, parts := top(absolute), split(absolute)
	for links := 0; len(parts) > 0; {
		next := filepath.Join(here, parts[0])
		parts = parts[1:]
		info, err := os.Lstat(next)
		if err != nil {
			return "", err
		}
		if info.Mode()&fs.ModeSymlink == 0 {
			here = next
			if info.IsDir() {
				t[path.Join(mirror, rooted(here))] = entry{mode: fs.ModeDir | 0o755}
			}
			continue
		}
		target, err := os.Readlink(next)
		links++
		if err != nil || links > mostLinks {
			return "", errors.Join(err, &fs.PathError{Op: "follow", Path: absolute, Err: fs.ErrInvalid})
		}
		parts = append(split(target), parts...)
		if filepath.IsAbs(target) {
			here, target = top(target), strings.Repeat("../", strings.Count(rooted(next), "/")-1)+"."+rooted(target)
		}
		t[mirror+rooted(next)] = entry{fs.ModeSymlink | 0o777, []byte(filepath.ToSlash(target))}
	}
	return here, nil
}

// addFile adds a regular file by its absolute path, and returns its contents.
func (t tree) addFile(absolute string) ([]byte, error) {
	end, err := t.follow(absolute)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(end); err != nil || !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	data, err := os.ReadFile(end)
	if err == nil {
		t[mirror+rooted(end)] = entry{0o644, data}
	}
	return data, err
}

// tar returns the entries under one folder. It records neither owners nor times.
func (t tree) tar(folder string) ([]byte, error) {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(t)) {
		e := t[name]
		// GNU tar warns of the time 0.
		header := &tar.Header{Name: folder + "/" + name, Mode: int64(e.mode.Perm()), ModTime: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
		switch e.mode.Type() {
		case fs.ModeDir:
			header.Typeflag, header.Name = tar.TypeDir, header.Name+"/"
		case fs.ModeSymlink:
			header.Typeflag, header.Linkname, e.data = tar.TypeSymlink, string(e.data), nil
		}
		header.Size = int64(len(e.data))
		if err := w.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := w.Write(e.data); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return archive.Bytes(), err
}
