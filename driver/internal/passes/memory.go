package passes

import (
	"os"
	"runtime/debug"
	"unsafe"
)

// A file with a large table may be most of tricc's memory, so none is copied or left lying about.

// AsText is string(data) for bytes that will not change.
func AsText(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

func asBytes(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }

func readText(path string) (string, error) {
	data, err := os.ReadFile(path)
	return AsText(data), err
}

// releaseMemory gives back what is no longer used, before and after a pass on a large file. The collector
// would first let the heap grow to twice that, and the text of a table may be ten times its bytes.
func releaseMemory(inputs []string) {
	const large = 32 << 20
	if len(inputs) > 0 {
		if info, err := os.Stat(inputs[0]); err == nil && info.Size() > large {
			debug.FreeOSMemory()
		}
	}
}
