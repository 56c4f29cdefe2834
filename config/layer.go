package config

import (
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/viper"

	"github.com/tricc/tricc/driver"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/toolchains"
	"github.com/tricc/tricc/triples"
)

const defaultOrigin = "default"

// A layer is what one source of settings says. Its toml tags are the schema of a file.
// A nil field is one that the source leaves out.
type layer struct {
	origin string

	Target    *string           `toml:"target"`
	Processor *string           `toml:"processor"`
	Clang     *string           `toml:"clang"`
	Roots     []string          `toml:"roots"`
	Flags     []string          `toml:"flags"`
	Verify    *bool             `toml:"verify"`
	Route     *toolchains.Route `toml:"spirv-route"`
	Resident  *bool             `toml:"resident"`
	Cache     cacheTable        `toml:"cache"`
	Trusted   []string          `toml:"trusted"`

	RemoteCache remoteCacheTable `toml:"remote-cache"`
	Workers     []string         `toml:"workers"`
	credentials credentials
	unconfined  *bool

	toolchains.Definitions

	Build   *buildTable            `toml:"build"`
	Kernels map[string]kernelTable `toml:"kernel"`
	Libs    map[string]libTable    `toml:"lib"`
}

type cacheTable struct {
	Dir     *string `toml:"dir"`
	Enabled *bool   `toml:"enabled"`
	Verify  *bool   `toml:"verify"`
	MaxSize *Size   `toml:"max-size"`
}

// addScalars adds the single values that a table sets, by their keys. Only these go through viper,
// which replaces lists where we join them, and folds the case of the names of profiles.
func addScalars(values map[string]any, prefix string, table reflect.Value) {
	for field, value := range table.Fields() {
		switch key := field.Tag.Get("toml"); {
		case key == "":
		case value.Kind() == reflect.Struct:
			addScalars(values, prefix+key+".", value)
		case value.Kind() == reflect.Pointer && !value.IsNil() && value.Elem().Kind() != reflect.Struct:
			values[prefix+key] = value.Elem().Interface()
		}
	}
}

// merge lays each layer over those before it. The first must set every scalar.
func merge(layers []layer) (Config, error) {
	// With another delimiter than the dot, "cache.dir" is a key like the others.
	v := viper.NewWithOptions(viper.KeyDelimiter("::"))
	origins := map[string]string{}
	for _, l := range layers {
		scalars := map[string]any{}
		addScalars(scalars, "", reflect.ValueOf(l))
		for key := range scalars {
			origins[key] = l.origin
		}
		if err := v.MergeConfigMap(scalars); err != nil {
			return Config{}, fmt.Errorf("%s: %w", l.origin, err)
		}
	}
	scalar := func(key string) []Value { return []Value{{key, fmt.Sprint(v.Get(key)), origins[key]}} }

	lastFirst := slices.Clone(layers)
	slices.Reverse(lastFirst)
	roots, rootValues := join("roots", lastFirst, func(l layer) []string { return l.Roots }, formatFolders)
	flags, flagValues := join("flags", layers, func(l layer) []string { return l.Flags }, formatWords)
	_, trustedValues := join("trusted", layers, func(l layer) []string { return l.Trusted }, formatFolders)
	definitions, definitionValues := definitionsOf(layers)
	workers, workersValue := workersOf(layers)
	config := Config{
		Settings: driver.Settings{
			Target:          v.GetString("target"),
			Processor:       v.GetString("processor"),
			Clang:           v.GetString("clang"),
			Roots:           roots,
			Flags:           flags,
			NoVerify:        !v.GetBool("verify"),
			Route:           v.Get("spirv-route").(toolchains.Route),
			NoResident:      !v.GetBool("resident"),
			CacheDir:        v.GetString("cache.dir"),
			CacheMaxSize:    int64(v.Get("cache.max-size").(Size)),
			NoCache:         !v.GetBool("cache.enabled"),
			VerifyCache:     v.GetBool("cache.verify"),
			RemoteCache:     remoteCacheOf(v, layers),
			Workers:         workers,
			ServeUnconfined: slices.ContainsFunc(layers, func(l layer) bool { return l.unconfined != nil && *l.unconfined }),
			Definitions:     definitions,
		},
		Values: slices.Concat(
			scalar("target"), scalar("processor"), scalar("clang"), rootValues, flagValues,
			scalar("verify"), scalar("spirv-route"), scalar("resident"),
			scalar("cache.dir"), scalar("cache.enabled"), scalar("cache.verify"), scalar("cache.max-size"),
			scalar("remote-cache.url"), scalar("remote-cache.read-only"), scalar("remote-cache.timeout"), scalar("remote-cache.ca-file"),
			[]Value{workersValue}, trustedValues, definitionValues,
		),
	}
	return config, checkNames(config.Settings, origins)
}

// checkNames finds the mistakes that the driver would, while it is still known who made them.
func checkNames(s driver.Settings, origins map[string]string) error {
	resolve := triples.Resolve
	// Loading decodes every built-in profile, which a run with no definitions need not wait for.
	if s.Definitions != nil {
		catalog, err := toolchains.Load(s.Definitions...)
		if err != nil {
			return err
		}
		resolve = catalog.Resolve
	}
	if s.Target != "" {
		if _, err := resolve(s.Target); err != nil {
			return fmt.Errorf("%s: %w", origins["target"], err)
		}
	}
	if s.Processor != "" && s.Processor != target.Native {
		if _, err := target.TripleFor(s.Processor); err != nil {
			return fmt.Errorf("%s: %w", origins["processor"], err)
		}
	}
	return nil
}

// join puts one list of each layer after another.
func join(key string, layers []layer, listOf func(layer) []string, format func([]string) string) (joined []string, values []Value) {
	for _, l := range layers {
		if list := listOf(l); len(list) > 0 {
			joined = append(joined, list...)
			values = append(values, Value{key, format(list), l.origin})
		}
	}
	if values == nil {
		values = []Value{{Key: key, Origin: defaultOrigin}}
	}
	return joined, values
}

func formatFolders(folders []string) string {
	return strings.Join(folders, string(os.PathListSeparator))
}

func formatWords(words []string) string {
	quoted := slices.Clone(words)
	for i, word := range quoted {
		if word == "" || strings.ContainsAny(word, " \t\r\n\"'") {
			quoted[i] = strconv.Quote(word)
		}
	}
	return strings.Join(quoted, " ")
}

// definitionsOf collects the profiles and libraries of the files.
func definitionsOf(layers []layer) (all []toolchains.Definitions, values []Value) {
	for _, l := range layers {
		if len(l.Profiles)+len(l.Libraries) == 0 {
			continue
		}
		l.Origin = l.origin
		all = append(all, l.Definitions)
		for _, name := range slices.Sorted(maps.Keys(l.Profiles)) {
			values = append(values, Value{"profile." + name, describe(l.Profiles[name].Inherits), l.origin})
		}
		for _, name := range slices.Sorted(maps.Keys(l.Libraries)) {
			values = append(values, Value{"library." + name, describe(l.Libraries[name].Inherits), l.origin})
		}
	}
	return all, values
}

func describe(parent string) string {
	if parent == "" {
		return "defined"
	}
	return "inherits " + parent
}
