// Package config reads tricc's settings from its files and from the environment.
//
// Each layer is laid over those before it: the defaults, the user's file, the nearest tricc.toml,
// the environment. A tricc.toml arrives with a checkout, so unless the user trusts its folder it is
// held to settings that can neither run a program nor overwrite a file.
package config

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tricc/tricc/driver"
)

const projectFileName = "tricc.toml"

// Config holds the settings in force, and where they came from.
type Config struct {
	Settings driver.Settings
	// Values lists every key in a fixed order, then the profiles and libraries of each file.
	// A list appears once for each layer that adds to it.
	Values []Value
	// Files holds the user's file, if there is a place for one, and then the project's.
	Files []File
}

// A Value is one setting, formatted for display.
type Value struct {
	Key   string `json:"key"`
	Value string `json:"value"`
	// Origin is "default", a file's path or a variable's name.
	Origin string `json:"origin"`
}

// A File is a configuration file. If it was not found, Path is where one could be put.
type File struct {
	Path  string `json:"path"`
	Kind  Kind   `json:"kind"`
	Found bool   `json:"found"`
	// Trusted reports that the file may name programs and pass any flag.
	Trusted bool `json:"trusted"`
}

// Kind tells whose a [File] is.
type Kind string

// The kinds of file.
const (
	User    Kind = "user"
	Project Kind = "project"
)

// Load returns the configuration for a command that runs in dir, where "" is the process's own
// folder. The environment is env, as from [os.Environ]; the process's own is not read.
func Load(dir string, env []string) (Config, error) {
	config, _, err := load(dir, env)
	return config, err
}

// load also returns what the project's file says.
func load(dir string, env []string) (Config, layer, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Config{}, layer{}, fmt.Errorf("cannot tell the current folder: %w", err)
	}
	// A project must be found, and trusted, in the same way whichever link leads into it.
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	environ := environment(env)
	fromVariables, err := environ.layers(dir)
	if err != nil {
		return Config{}, layer{}, err
	}

	var files []File
	var user, project layer
	userPath := environ.userFile()
	if userPath != "" {
		file := File{Path: userPath, Kind: User, Found: exists(userPath), Trusted: true}
		if user, err = file.layer(environ.home(), userPath); err != nil {
			return Config{}, layer{}, err
		}
		files = append(files, file)
	}
	file := nearestProjectFile(dir)
	file.Trusted = trusts(append([]layer{user}, fromVariables...), filepath.Dir(file.Path))
	if project, err = file.layer(environ.home(), userPath); err != nil {
		return Config{}, layer{}, err
	}

	config, err := merge(append([]layer{environ.defaults(), user, project}, fromVariables...))
	if err != nil {
		return Config{}, layer{}, err
	}
	config.Files = slices.Concat(files, []File{file})
	for _, file := range config.Files {
		if file.Found {
			config.Settings.Files = append(config.Settings.Files, file.Path)
		}
	}
	return config, project, nil
}

func nearestProjectFile(dir string) File {
	for folder := range ancestors(dir) {
		if path := filepath.Join(folder, projectFileName); exists(path) {
			return File{Path: path, Kind: Project, Found: true}
		}
	}
	return File{Path: filepath.Join(dir, projectFileName), Kind: Project}
}

// exists counts a broken link, so that it is reported and not passed over.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
