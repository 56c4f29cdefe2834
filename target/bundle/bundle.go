// Package bundle reads and writes the containers that hold one program built for several targets,
// and picks the image that suits a device.
//
// It starts no tool. It tells an image's format from its first bytes, and does not check the rest.
package bundle

import (
	"bytes"
	"errors"
	"fmt"
)

// A Container is a format of file that holds images.
type Container string

// The containers.
const (
	// Bundle is clang's offload bundle, which HIP loads.
	Bundle Container = "bundle"
	// Offload is LLVM's offload binary.
	Offload Container = "offload"
	// Fatbin is NVIDIA's fat binary, which CUDA loads.
	Fatbin Container = "fatbin"
)

// ErrFormat is the error for data that is no container.
var ErrFormat = errors.New("neither an offload bundle nor an offload binary nor a fat binary")

// ContainerOf returns the container that data starts as, or "" if it starts as none.
func ContainerOf(data []byte) Container {
	switch {
	case startsWith(data, bundleMagic), startsWith(data, compressedMagic):
		return Bundle
	case startsWith(data, offloadMagic):
		return Offload
	case startsWith(data, fatbinMagic):
		return Fatbin
	}
	return ""
}

// Read returns the images of a container, or of several in a row, as a linker leaves them in a
// section. It leaves out entries that hold nothing, such as a bundle's for the host.
//
// The images refer to data, unless it is compressed.
func Read(data []byte) ([]Image, error) {
	if ContainerOf(data) == "" {
		return nil, ErrFormat
	}
	var all []Image
	for rest := data; len(rest) > 0; {
		images, size, err := readFirst(rest)
		if err != nil && len(rest) < len(data) {
			err = fmt.Errorf("at byte %d: %w", len(data)-len(rest), err)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, images...)
		rest = bytes.TrimLeft(rest[size:], "\x00")
	}
	return all, nil
}

func readFirst(data []byte) (images []Image, size uint64, err error) {
	switch {
	case startsWith(data, bundleMagic):
		return readBundle(data)
	case startsWith(data, compressedMagic):
		return readCompressed(data)
	case startsWith(data, offloadMagic):
		return readOffload(data)
	case startsWith(data, fatbinMagic):
		return readFatbin(data)
	}
	return nil, 0, errors.New("what follows the container is not another one")
}

// Write returns a container of the images, in their order. It refuses images that the container's
// other readers could not tell apart.
func Write(c Container, images []Image) ([]byte, error) {
	if len(images) == 0 {
		return nil, errors.New("a container needs at least one image")
	}
	for _, image := range images {
		if err := image.check(); err != nil {
			return nil, err
		}
	}
	switch c {
	case Bundle:
		return writeBundle(images)
	case Offload:
		return writeOffload(images)
	case Fatbin:
		return writeFatbin(images)
	}
	return nil, fmt.Errorf("unknown container %q; use %s, %s or %s", c, Bundle, Offload, Fatbin)
}

func errTwice(image Image) error {
	return fmt.Errorf("there are two images for %s; leave one out", image.Name())
}
