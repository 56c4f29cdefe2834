package ptx

// These are in bytes, but for the first two. A host may ask for more shared memory, and package cuda does not.
const (
	maxThreads, maxDepth                   = 1024, 64
	maxShared, maxConstants                = 48 << 10, 64 << 10
	maxParameters, maxParametersFromPTX8_1 = 4352, 32764
)

// checkLoad refuses what the driver would, when it loads a module.
func (m *module) checkLoad() {
	if size := footprint(m.memory[constant]); size > maxConstants {
		panic(faultf("the module has %d bytes of constants", size))
	}
	limit := uint64(maxParameters)
	if m.version >= "8.1" && m.capability >= 70 {
		limit = maxParametersFromPTX8_1
	}
	for _, f := range m.functions {
		switch {
		case !f.isEntry:
		case f.takesShared && !m.isOpenCL:
			panic(faultf("%s has a parameter that points to shared memory, which makes the image invalid", f.name))
		case f.parameterSize > limit:
			panic(faultf("%s has %d bytes of parameters", f.name, f.parameterSize))
		case m.staticShared(f) > maxShared:
			panic(faultf("%s has %d bytes of shared memory", f.name, m.staticShared(f)))
		}
	}
}

// checkLaunch refuses what cuLaunchKernel would.
func (m *module) checkLaunch(f *function, block [3]uint32, dynamicShared uint64) {
	fitsKernel := (volume(f.required) == 0 || block == f.required) && (volume(f.limit) == 0 || volume(block) <= volume(f.limit))
	if !fitsKernel || volume(block) > maxThreads || block[2] > maxDepth {
		panic(faultf("%s cannot have blocks of %v", f.name, block))
	}
	if size := m.staticShared(f) + dynamicShared; size > maxShared {
		panic(faultf("%s cannot have %d bytes of shared memory", f.name, size))
	}
}

// staticShared measures the variables that a kernel and its callees name.
func (m *module) staticShared(kernel *function) uint64 {
	named, reached := map[uint64]bool{}, map[*function]bool{}
	for work := []*function{kernel}; len(work) > 0; work = work[1:] {
		if f := work[0]; f != nil && !reached[f] {
			reached[f] = true
			for _, address := range f.shared {
				named[address] = true
			}
			for _, name := range f.others {
				work = append(work, m.functions[name])
			}
		}
	}
	var used []region
	for _, r := range m.memory[shared] {
		if named[r.start] {
			used = append(used, r)
		}
	}
	return footprint(used)
}

// footprint is the size of variables without the gaps that the interpreter leaves.
func footprint(regions []region) (size uint64) {
	for _, r := range regions {
		size = alignUp(size, r.align) + uint64(len(r.data))
	}
	return size
}
