package cuda

// DynamicShared hands out the shared memory that a launch adds to the kernel's own. Its value is the size so far.
type DynamicShared uint64

// Allocate returns the offset that a kernel takes for a local pointer.
func (d *DynamicShared) Allocate(size int) uint64 {
	const alignment = 128 // that of long16, the largest type
	offset := (*d + alignment - 1) &^ (alignment - 1)
	*d = offset + DynamicShared(size)
	return uint64(offset)
}
