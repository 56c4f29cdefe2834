package config

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tricc/tricc/toolchains"
)

// An environment holds NAME=VALUE entries, of which the last for a name counts.
type environment []string

func (e environment) get(name string) string {
	for _, entry := range slices.Backward(e) {
		if len(entry) <= len(name) || entry[len(name)] != '=' {
			continue
		}
		if key, value := entry[:len(name)], entry[len(name)+1:]; key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// folder ignores a relative path, which would let a checkout supply the user's own file.
func (e environment) folder(name string) string {
	if path := e.get(name); filepath.IsAbs(path) {
		return path
	}
	return ""
}

func (e environment) home() string {
	if runtime.GOOS == "windows" {
		return e.folder("USERPROFILE")
	}
	return e.folder("HOME")
}

// places returns the user's folders for settings and caches, or "" for one that has no place.
// It stands in for [os.UserConfigDir] and [os.UserCacheDir], which read the process's environment.
func (e environment) places() (config, cache string) {
	switch home := e.home(); runtime.GOOS {
	case "windows":
		config, cache = e.folder("AppData"), e.folder("LocalAppData")
	case "darwin":
		config, cache = under(home, "Library/Application Support"), under(home, "Library/Caches")
	default:
		config, cache = under(home, ".config"), under(home, ".cache")
	}
	return cmp.Or(e.folder("XDG_CONFIG_HOME"), config), cmp.Or(e.folder("XDG_CACHE_HOME"), cache)
}

func under(folder, path string) string {
	if folder == "" {
		return ""
	}
	return filepath.Join(folder, path)
}

func (e environment) userFile() string {
	config, _ := e.places()
	return under(config, "tricc/config.toml")
}

func (e environment) defaults() layer {
	_, cache := e.places()
	return layer{
		origin: defaultOrigin,
		Target: new(""), Processor: new(""), Clang: new(""), Verify: new(true), Resident: new(true), Route: new(toolchains.Route("")),
		Cache:       cacheTable{Dir: new(under(cache, "tricc")), Enabled: new(true), Verify: new(false), MaxSize: new(defaultMaxSize)},
		RemoteCache: remoteCacheTable{URL: new(address("")), ReadOnly: new(false), Timeout: new(duration(time.Second)), CAFile: new("")},
	}
}

// A variable is one source of a setting.
type variable struct {
	name string
	read func(value string, into *layer) error
}

func variables() []variable {
	return []variable{
		{"TRICC_TARGET", func(value string, l *layer) error { l.Target = &value; return nil }},
		{"TRICC_PROCESSOR", func(value string, l *layer) error { l.Processor = &value; return nil }},
		{"TRICC_CLANG", func(value string, l *layer) error { l.Clang = &value; return nil }},
		{"TRICC_ROOTS", func(value string, l *layer) error { l.Roots = filepath.SplitList(value); return nil }},
		{"TRICC_RESIDENT", func(value string, l *layer) error { return readSwitch(value, &l.Resident) }},
		{"TRICC_CACHE_DIR", func(value string, l *layer) error { l.Cache.Dir = &value; return nil }},
		{"TRICC_CACHE", readCacheMode},
		{"TRICC_CACHE_MAX_SIZE", func(value string, l *layer) error {
			l.Cache.MaxSize = new(Size)
			return l.Cache.MaxSize.UnmarshalText([]byte(value))
		}},
		{"TRICC_REMOTE_CACHE", readRemoteCache},
		{"TRICC_REMOTE_CACHE_READ_ONLY", func(value string, l *layer) error { return readSwitch(value, &l.RemoteCache.ReadOnly) }},
		{"TRICC_REMOTE_CACHE_TIMEOUT", func(value string, l *layer) error {
			l.RemoteCache.Timeout = new(duration)
			return l.RemoteCache.Timeout.UnmarshalText([]byte(value))
		}},
		{"TRICC_REMOTE_CACHE_CA_FILE", func(value string, l *layer) error { l.RemoteCache.CAFile = &value; return nil }},
		{"TRICC_REMOTE_CACHE_USER", func(value string, l *layer) error { l.credentials.user = value; return nil }},
		{"TRICC_REMOTE_CACHE_PASSWORD", func(value string, l *layer) error { l.credentials.password = value; return nil }},
		{"TRICC_REMOTE_CACHE_TOKEN", func(value string, l *layer) error { l.credentials.token = value; return nil }},
		{"TRICC_REMOTE_CACHE_SECRET", func(value string, l *layer) error { l.credentials.secret = value; return nil }},
		{"TRICC_WORKERS", readWorkers},
		{"TRICC_WORKER_UNCONFINED", func(value string, l *layer) error { return readSwitch(value, &l.unconfined) }},
		{"TRICC_TRUSTED", func(value string, l *layer) error { l.Trusted = filepath.SplitList(value); return nil }},
	}
}

func readCacheMode(value string, l *layer) error {
	if value != "on" && value != "off" && value != "verify" {
		return fmt.Errorf("the value must be on, off or verify, not %q", value)
	}
	l.Cache.Enabled, l.Cache.Verify = new(value != "off"), new(value == "verify")
	return nil
}

// layers returns one layer for each variable that is set and not empty.
func (e environment) layers(dir string) ([]layer, error) {
	var layers []layer
	for _, variable := range variables() {
		if value := e.get(variable.name); value != "" {
			l := layer{origin: variable.name}
			if err := variable.read(value, &l); err != nil {
				return nil, fmt.Errorf("%s: %w", variable.name, err)
			}
			if err := l.anchor(dir, e.home()); err != nil {
				return nil, err
			}
			layers = append(layers, l)
		}
	}
	return layers, nil
}
