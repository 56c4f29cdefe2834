package ptx

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// These are in bytes, but for the first two.
const (
	maxThreads, maxDepth                   = 1024, 64
	maxShared, maxConstants                = 48 << 10, 64 << 10
	maxParameters, maxParametersFromPTX8_1 = 4352, 32764
)

// These are the interpreter's own. Hardware has as much stack for a thread, and no limit to calls but that.
const (
	maxVariables = 4 << 30
	maxStack     = 512 << 10
	maxCalls     = 1024
	maxHeld      = 1 << 30 // for the registers and stacks of a block
)

// checkLoad refuses what the driver would, when it loads a module.
func (m *module) checkLoad() {
	if size := m.sizes[constant]; size > maxConstants {
		refuse("the module has %d bytes of constants", size)
	}
	limit := uint64(maxParameters)
	if m.version >= "8.1" && m.capability >= 70 {
		limit = maxParametersFromPTX8_1
	}
	for _, f := range m.functions {
		switch {
		case !f.isEntry:
		case f.pointsTo[shared] && !m.isForNVCL:
			refuse("%s has a parameter that points to shared memory, which makes the image invalid", f.name)
		case f.parameterSize > limit:
			refuse("%s has %d bytes of parameters", f.name, f.parameterSize)
		case m.staticShared(f) > maxShared:
			refuse("%s has %d bytes of shared memory", f.name, m.staticShared(f))
		}
	}
}

// checkLaunch refuses what cuLaunchKernel would.
func (m *module) checkLaunch(f *function, grid, block [3]uint32, dynamicShared uint64) {
	fitsKernel := (volume(f.required) == 0 || block == f.required) && (volume(f.limit) == 0 || volume(block) <= volume(f.limit))
	if !fitsKernel || max(block[0], block[1], volume(block)) > maxThreads || block[2] > maxDepth {
		refuse("%s cannot have blocks of %v: %s", f.name, block, f.blockLimit())
	}
	if grid[0] > math.MaxInt32 || max(grid[1], grid[2]) > math.MaxUint16 {
		refuse("%s cannot have a grid of %v: the limits are 2147483647, 65535 and 65535 blocks", f.name, grid)
	}
	if size := m.staticShared(f) + dynamicShared; size > uint64(m.mostShared()) {
		refuse("%s cannot have %d bytes of shared memory: a block on sm_%d has %d", f.name, size, m.capability, m.mostShared())
	}
}

func (f *function) blockLimit() string {
	if volume(f.required) > 0 {
		return fmt.Sprintf("it requires %v", f.required)
	}
	return fmt.Sprintf("it takes %d threads at most, and %d in the third dimension", cmp.Or(volume(f.limit), maxThreads), maxDepth)
}

// mostShared is what a block can have if its host asks, as package cuda does.
func (m *module) mostShared() int {
	switch m.capability {
	case 70, 72:
		return 96 << 10
	case 75:
		return 64 << 10
	case 80, 87:
		return 163 << 10
	case 86, 88, 89, 120, 121:
		return 99 << 10
	case 90, 100, 101, 103, 110:
		return 227 << 10
	}
	return maxShared
}

// staticShared measures the variables that a kernel and its callees name.
func (m *module) staticShared(kernel *function) (size uint64) {
	var named []variable
	reached := map[*function]bool{}
	for work := []*function{kernel}; len(work) > 0; work = work[1:] {
		if f := work[0]; f != nil && !reached[f] {
			reached[f] = true
			named = append(named, f.shared...)
			for _, name := range f.others {
				work = append(work, m.functions[name])
			}
		}
	}
	slices.SortFunc(named, func(a, b variable) int { return cmp.Compare(a.address, b.address) })
	for _, v := range slices.Compact(named) {
		size = alignUp(size, v.align) + v.size
	}
	return size
}
