package spec

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/launch/layout"
	"github.com/tricc/tricc/cmd/internal/launch/npy"
)

func read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	switch info, err := file.Stat(); {
	case err != nil:
		return nil, err
	case info.Size() > MaxBytes:
		return nil, errLarge
	case hasExtension(path, ".npz"):
		return nil, errors.New("a .npz holds several arrays; write the one with numpy.save")
	case info.Mode().IsRegular():
		return os.ReadFile(path)
	}
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if len(data) > MaxBytes {
		return nil, errLarge
	}
	return data, err
}

func hasExtension(path string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

// IsArrayName reports a name that promises NumPy's format.
func IsArrayName(path string) bool { return hasExtension(path, ".npy") }

// Encode returns the file that gives some memory back when it is read under that name.
func Encode(d layout.Data, path string) []byte {
	if IsArrayName(path) {
		return npy.Write(d)
	} else if separator := separatorIn(path, d.Type); separator != "" {
		return writeText(d, separator)
	}
	return d.Bytes
}

// readArray reads a file that knows its own type.
func readArray(path string) (layout.Data, error) {
	file, err := read(path)
	if err != nil {
		return layout.Data{}, err
	}
	if !npy.Is(file) && !IsArrayName(path) {
		return layout.Data{}, fmt.Errorf("only a .npy file tells its type; give that, as in u8[]=@%s or f32[]=@%[1]s", path)
	}
	array, err := npy.Read(file)
	if err == nil && array.Len() == 0 {
		return roomFor(array.Type, nil, 0)
	}
	if array.Shape == nil {
		array.Shape = []int{1}
	}
	return array, err
}

func readFile(t layout.Type, shape []int, path string) (layout.Data, error) {
	file, err := read(path)
	switch {
	case err != nil:
		return layout.Data{}, err
	case npy.Is(file) || IsArrayName(path):
		array, err := npy.Read(file)
		if err != nil {
			return array, err
		}
		return convert(t, shape, array)
	case separatorIn(path, t) != "":
		return readText(t, shape, file, !hasExtension(path, ".txt"))
	case t.Size > 1 && !hasExtension(path, ".bin") && isNumbersAsText(file):
		return layout.Data{}, errors.New("it holds numbers as text; give it the extension .txt to have them read, or .bin for its bytes")
	case len(file)%t.Size != 0:
		return layout.Data{}, fmt.Errorf("its %d bytes are no whole number of %s, which has %d", len(file), t.Name, t.Size)
	}
	d, err := roomFor(t, shape, len(file)/t.Size*len(t.Fields))
	d.Bytes = file
	return d, err
}

// convert gives an array's numbers, in their order, another type.
func convert(t layout.Type, shape []int, array layout.Data) (layout.Data, error) {
	if last := len(array.Shape) - 1; shape == nil && last >= 0 {
		if len(t.Fields) == len(array.Type.Fields) {
			shape = array.Shape
		} else if last > 0 && len(t.Fields) == array.Shape[last]*len(array.Type.Fields) {
			shape = array.Shape[:last]
		}
	}
	d, err := roomFor(t, shape, array.Numbers())
	if err != nil {
		return d, err
	}
	for i := range d.Numbers() {
		value, err := d.Scalar(i).Convert(array.Get(i))
		if err != nil {
			return d, fmt.Errorf("it holds %s, and at index %d: %w", array.Type.Name, i, err)
		}
		d.Set(i, value)
	}
	return d, nil
}
