package bundle

import (
	"bytes"
	"compress/zlib"
	"crypto/md5"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"
)

const (
	compressedMagic = "CCOB"
	// maxExpansion is far above what code reaches. It keeps a small file from filling memory.
	maxExpansion = 4096
)

const zlibMethod, zstdMethod = 0, 1

// readCompressed reads what clang writes with --offload-compress: a header, and a whole bundle.
func readCompressed(data []byte) (images []Image, size uint64, err error) {
	c := cursor{data: data, at: uint64(len(compressedMagic))}
	version, method := c.u16(), c.u16()
	var plainSize uint64
	switch {
	case version == 1:
		size, plainSize = uint64(len(data)), c.u32()
	case version == 2:
		size, plainSize = c.u32(), c.u32()
	case version == 3:
		size, plainSize = c.u64(), c.u64()
	case !c.short:
		return nil, 0, fmt.Errorf("the compressed bundle has version %d, and only 1 to 3 are known; %s", version, useBundler)
	}
	checksum := c.next(8)
	packed := c.next(size - c.at)
	switch {
	case c.short:
		return nil, 0, errors.New("the compressed bundle is cut short or damaged: it refers to bytes past its end")
	case method != zlibMethod && method != zstdMethod:
		return nil, 0, fmt.Errorf("the bundle is compressed by method %d, which is neither zlib nor zstd; %s", method, useBundler)
	case plainSize > size*maxExpansion:
		return nil, 0, fmt.Errorf("the compressed bundle claims to hold %d bytes in %d; if that is so, %s", plainSize, size, useBundler)
	}

	plain, err := decompress(method, packed, plainSize)
	if err != nil {
		return nil, 0, fmt.Errorf("the compressed bundle is damaged: %w", err)
	}
	if sum := md5.Sum(plain); !bytes.HasPrefix(sum[:], checksum) {
		return nil, 0, errors.New("the compressed bundle is damaged: its checksum is wrong")
	}
	if !startsWith(plain, bundleMagic) {
		return nil, 0, errors.New("the compressed data is no binary offload bundle; " + useBundler)
	}
	images, _, err = readBundle(plain)
	return images, size, err
}

const useBundler = "unpack it with clang-offload-bundler"

// decompress returns at most size bytes. In version 1, what follows the bundle is in packed too.
func decompress(method uint64, packed []byte, size uint64) ([]byte, error) {
	var plain io.Reader
	var err error
	if method == zlibMethod {
		plain, err = zlib.NewReader(bytes.NewReader(packed))
	} else {
		// The decoder sets aside the window that the data claims. An encoder rounds that up from the size,
		// or, if it did not know the size, should keep to 8 MiB.
		window := max(2*size, 8<<20)
		plain, err = zstd.NewReader(bytes.NewReader(packed), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(window))
	}
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(plain, int64(size)))
}
