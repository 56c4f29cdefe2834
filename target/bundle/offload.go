package bundle

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/tricc/tricc/target"
)

// LLVM's offload binary is a header, entries, pairs of strings, and images. Offsets count from the
// header. Version 1 has one entry, so several images make several binaries in a row.
const (
	offloadMagic      = "\x10\xff\x10\xad"
	offloadHeaderSize = 32
	offloadEntrySize  = 40
	offloadPairSize   = 16 // version 2 adds the value's size
	offloadAlignment  = 8

	tripleKey, processorKey = "triple", "arch"
)

func readOffload(data []byte) (images []Image, size uint64, err error) {
	c := cursor{data: data, at: uint64(len(offloadMagic))}
	version, size, entries, count := c.u32(), c.u64(), c.u64(), c.u64()
	switch {
	case c.short, version == 2:
	case version == 1:
		count = 1 // the field holds the entry's size
	default:
		return nil, 0, fmt.Errorf("the offload binary has version %d, and only 1 and 2 are known; unpack it with llvm-offload-binary", version)
	}
	c.data, c.at = c.slice(0, size), entries
	c.slice(0, offloadHeaderSize)

	// Entries that shared their pairs could make the work grow as the square of the size.
	room := size / offloadPairSize
	for ; count > 0 && !c.short; count-- {
		c.u64() // kinds and flags
		pairs, pairCount := c.u64(), c.u64()
		content := c.slice(c.u64(), c.u64())
		if pairCount > room {
			return nil, 0, fmt.Errorf("the offload binary is damaged: it has no room for an entry's %d strings", pairCount)
		}
		room -= pairCount
		nextEntry := c.at
		c.at = pairs
		if triple, processor := readPairs(&c, pairCount, version); len(content) > 0 {
			images = append(images, newImage(triple, processor, content))
		}
		c.at = nextEntry
	}
	if c.short {
		return nil, 0, errors.New("the offload binary is cut short or damaged: it refers to bytes past its end")
	}
	return images, size, nil
}

func readPairs(c *cursor, count, version uint64) (triple, processor string) {
	for range count {
		key, offset := c.name(c.u64()), c.u64()
		size := uint64(maxName)
		if version > 1 {
			size = c.u64()
		}
		if key != tripleKey && key != processorKey {
			continue
		}
		value := c.name(offset)
		value = value[:min(size, uint64(len(value)))]
		if key == tripleKey {
			triple = value
		} else {
			processor = value
		}
	}
	return triple, processor
}

// writeOffload writes version 1, which later releases of LLVM read too.
func writeOffload(images []Image) ([]byte, error) {
	var out []byte
	for i, image := range images {
		if slices.ContainsFunc(images[:i], func(earlier Image) bool {
			return earlier.Triple == image.Triple && earlier.Processor == image.Processor && earlier.Format == image.Format
		}) {
			return nil, errTwice(image)
		}
		out = appendOffload(out, image)
	}
	return out, nil
}

func appendOffload(out []byte, image Image) []byte {
	const pairCount, pairsAt = 2, offloadHeaderSize + offloadEntrySize
	const textAt = pairsAt + pairCount*offloadPairSize
	var pairs, text []byte
	for _, s := range [2 * pairCount]string{tripleKey, image.Triple.String(), processorKey, cmp.Or(image.Processor, anyProcessor)} {
		pairs = appendU64(pairs, textAt+len(text))
		text = append(append(text, s...), 0)
	}
	imageAt := roundUp(textAt+len(text), offloadAlignment)

	out = binary.LittleEndian.AppendUint32(append(out, offloadMagic...), 1)
	out = appendU64(out, roundUp(imageAt+len(image.Data), offloadAlignment), offloadHeaderSize, offloadEntrySize)
	out = binary.LittleEndian.AppendUint16(out, imageKind(image.Format))
	out = binary.LittleEndian.AppendUint16(out, offloadKind(image.family()))
	out = binary.LittleEndian.AppendUint32(out, 0) // flags
	out = appendU64(out, pairsAt, pairCount, imageAt, len(image.Data))
	out = pad(append(append(out, pairs...), text...), offloadAlignment)
	return pad(append(out, image.Data...), offloadAlignment)
}

// imageKind is LLVM's number for a format.
func imageKind(f target.Format) uint16 {
	switch f {
	case target.Object, target.CodeObject:
		return 1
	case target.Bitcode:
		return 2
	case target.Cubin:
		return 3
	case target.PTX:
		return 5
	case target.SPIRVFile:
		return 6
	}
	return 0
}

// offloadKind is LLVM's number for the runtime that loads a family's code. It has none for OpenCL.
func offloadKind(f target.Family) uint16 {
	switch f {
	case target.NVPTX:
		return 2 // CUDA
	case target.AMDGPU:
		return 4 // HIP
	}
	return 0
}
