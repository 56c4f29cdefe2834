package passes

import (
	"os"

	"github.com/tricc/tricc/driver/internal/stamp"
	"github.com/tricc/tricc/driver/internal/store"
	"github.com/tricc/tricc/target/bitcode"
)

// Slice cuts each device library down to what a module of IR needs of it. Its summary is the first
// input, and the libraries follow in link order, with one output for each.
type Slice struct {
	// Without are attributes to remove.
	Without []bitcode.Attribute `json:"without,omitempty"`
}

func (p *Slice) run(job files) error {
	wanted := map[string]bool{}
	// From the first thing that cannot be read, libraries are left whole, for the compiler to take or refuse.
	summary, doubt := readSummary(job.inputs[0])
	for _, symbol := range summary.Symbols {
		wanted[string(symbol.Name)] = true
	}
	for i, path := range job.inputs[1:] {
		err := withMapped(path, func(library []byte) error {
			if doubt == nil {
				library, doubt = p.slice(job.store, path, library, wanted)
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
func (p *Slice) slice(s store.Store, path string, library []byte, wanted map[string]bool) ([]byte, error) {
	index, err := indexOf(s, path, library)
	if err != nil {
		return library, err
	}
	sliced, undefined, err := bitcode.Slice(library, index, wanted, p.Without...)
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

// indexOf knows a library by its stamp, or by its contents if it is a fresh copy. It has been mapped, so
// no other can have taken its place since and still have a stamp that vouches for it.
func indexOf(s store.Store, path string, library []byte) (index []byte, err error) {
	const tiny = 16 << 10
	if len(library) < tiny {
		return bitcode.Index(library)
	}
	h := store.NewHasher(indexFormat)
	if file := stamp.Of(path); file.Kind == stamp.Regular && file.IsTrusted(path) {
		h.Numbers(file.Numbers()...)
	} else {
		h.Bytes(library)
	}
	key := h.Key()
	if index, ok := s.Get(key); ok {
		return index, nil
	}
	if index, err = bitcode.Index(library); err == nil {
		s.Put(key, index)
	}
	return index, err
}
