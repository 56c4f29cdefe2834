package passes

import (
	"fmt"
	"hash/crc32"
	"os"

	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/target/bitcode"
	"github.com/tricc/tricc/target/prepare"
)

// Slice cuts each device library down to what a module of IR needs of it. The module is the first
// input, and the libraries follow in link order, with one output for each.
type Slice struct{}

func (*Slice) name() string { return "slice libraries" }

func (*Slice) run(job files) error {
	text, err := readText(job.inputs[0])
	if err != nil {
		return err
	}
	wanted := map[string]bool{}
	// From the first thing that cannot be read, libraries are left whole, for the compiler to take or refuse.
	outline, doubt := prepare.ReadOutline(text)
	for _, symbol := range outline.Symbols {
		wanted[symbol.Name] = !symbol.Local
	}
	for i, path := range job.inputs[1:] {
		err := withMapped(path, func(library []byte) error {
			if doubt == nil {
				library, doubt = slice(job.store, path, library, wanted)
			}
			return os.WriteFile(job.outputs[i], library, 0o666)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// slice adds what the slice needs to what is wanted. With an error, it returns the whole library.
func slice(s store.Store, path string, library []byte, wanted map[string]bool) ([]byte, error) {
	index, err := indexOf(s, path, library)
	if err != nil {
		return library, err
	}
	sliced, undefined, err := bitcode.Slice(library, index, wanted)
	if err != nil {
		return library, err
	}
	for _, name := range undefined {
		wanted[name] = true
	}
	return sliced, nil
}

// indexFormat changes with what bitcode.Index writes.
const indexFormat = "library index 1"

// indexOf knows a small library by its contents, as it may be a fresh copy, and a large one by its file.
func indexOf(s store.Store, path string, library []byte) (index []byte, err error) {
	const tiny, small = 16 << 10, 2 << 20
	var identity string
	switch {
	case len(library) < tiny:
		return bitcode.Index(library)
	case len(library) < small:
		identity = fmt.Sprint(len(library), crc32.ChecksumIEEE(library))
	default:
		if identity, err = store.Identity(path); err != nil {
			return nil, err
		}
		// Its two ends tell it from another library that has taken its place, size and time.
		identity += fmt.Sprint(crc32.ChecksumIEEE(library[len(library)-tiny:]), crc32.ChecksumIEEE(library[:tiny]))
	}
	key := store.NewHasher(indexFormat, identity).Key()
	if index, ok := s.Get(key); ok {
		return index, nil
	}
	if index, err = bitcode.Index(library); err == nil {
		s.Put(key, index)
	}
	return index, err
}
