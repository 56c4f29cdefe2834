package passes

import (
	"hash/crc32"
	"os"
	"slices"
	"strings"

	"github.com/tricc/tricc/driver/internal/mapped"
	"github.com/tricc/tricc/driver/internal/stamp"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/target/bitcode"
)

// Slice cuts each device library down to what a module of IR needs of it. Its summary is the first
// input, and the libraries follow in link order, with one output for each.
type Slice bitcode.Edits

func (p *Slice) run(job files) error {
	// From the first thing that cannot be read, libraries are left whole, for the compiler to take or refuse.
	summary, doubt := readSummary(job.inputs[0])
	wanted := summary.Undefined()
	for i, path := range job.inputs[1:] {
		err := mapped.File(path, func(data []byte) error {
			if doubt == nil {
				data, wanted, doubt = p.slice(job.store, path, data, wanted)
			}
			return os.WriteFile(job.outputs[i], data, 0o666)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// slice also returns what is still wanted after it. With an error, it returns the whole library.
func (p *Slice) slice(s store.Store, path string, whole []byte, wanted []string) (sliced []byte, undefined []string, err error) {
	err = withLibrary(s, path, whole, func(library *bitcode.Library) (err error) {
		sliced, undefined, err = library.Slice(wanted, bitcode.Edits(*p))
		return err
	})
	if err != nil {
		return whole, nil, err
	}
	return sliced, undefined, nil
}

// slices returns those of the libraries that follow a job's first input.
func (job files) slices(wanted []string) (all [][]byte, err error) {
	for _, path := range job.inputs[1:] {
		if err := mapped.File(path, func(data []byte) error {
			data, wanted, err = (&Slice{InlineSmall: true}).slice(job.store, path, data, wanted)
			all = append(all, slices.Clone(data))
			return err
		}); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// definedBy returns the symbols of a library whose names have one of some prefixes.
func (job files) definedBy(path string, prefixes []string) (names []string, err error) {
	err = mapped.File(path, func(data []byte) error {
		doubt := withLibrary(job.store, path, data, func(library *bitcode.Library) error {
			for _, prefix := range prefixes {
				names = append(names, library.Defined(prefix)...)
			}
			return nil
		})
		if doubt == nil {
			return nil
		}
		module, err := bitcode.Read(data)
		if err != nil {
			return named(path, err)
		}
		for _, symbol := range module.Symbols {
			if symbol.Defined && !symbol.Local && slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(symbol.Name, prefix) }) {
				names = append(names, symbol.Name)
			}
		}
		return nil
	})
	return names, err
}

// withLibrary opens a library with its index, which only the first build has to make.
func withLibrary(s store.Store, path string, data []byte, use func(*bitcode.Library) error) error {
	open := func(index []byte) error {
		library, err := bitcode.Open(data, index)
		if err != nil {
			return err
		}
		return use(library)
	}
	key := indexKey(path, data)
	if found, err := s.View(key, open); found {
		return err
	}
	index, err := bitcode.Index(data)
	if err != nil {
		return err
	}
	s.Put(key, index)
	return open(index)
}

// indexFormat changes with what bitcode.Index writes.
const indexFormat = "library index 3"

// indexKey knows a library by its stamp, or by its contents if it is a fresh copy, as the supplement is. It has been
// mapped, so no other can have taken its place since and still have a stamp that vouches for it.
func indexKey(path string, library []byte) store.Key {
	h := store.NewHasher(indexFormat)
	if file := stamp.Of(path); file.Kind == stamp.Regular && file.IsTrusted(path) {
		h.Strings("stamp")
		h.Numbers(file.Numbers()...)
		return h.Key()
	}
	// A library is trusted, so its key need withstand only chance.
	const piece = 8 << 10
	for part := range slices.Chunk(library, piece) {
		h.Numbers(int64(len(part)), int64(crc32.ChecksumIEEE(part)))
	}
	return h.Key()
}
