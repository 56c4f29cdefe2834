package target

import (
	"slices"
	"strings"
)

// amdMachines has the processors in the order of their numbers in an ELF header, eight a line from firstAMDMachine.
const (
	firstAMDMachine = 0x20
	amdMachines     = `
		gfx600 gfx601 gfx700 gfx701 gfx702 gfx703 gfx704 -
		gfx801 gfx802 gfx803 gfx810 gfx900 gfx902 gfx904 gfx906
		gfx908 gfx909 gfx90c gfx1010 gfx1011 gfx1012 gfx1030 gfx1031
		gfx1032 gfx1033 gfx602 gfx705 gfx805 gfx1035 gfx1034 gfx90a
		gfx940 gfx1100 gfx1013 gfx1150 gfx1103 gfx1036 gfx1101 gfx1102
		gfx1200 gfx1250 gfx1151 gfx941 gfx942 - gfx1201 gfx950
		gfx1310 gfx9-generic gfx10-1-generic gfx10-3-generic gfx11-generic gfx1152 - gfx1154
		gfx1153 gfx12-generic gfx1251 gfx12-5-generic gfx1172 gfx1170 gfx1171 gfx9-4-generic
		- - gfx11-7-generic gfx13-generic`
)

// Each feature has two bits of the flags, from code object version 4.
const (
	xnackShift, srameccShift = 8, 10
	offBits, onBits          = 2, 3
)

// FromELFFlags returns the target ID in the header of an AMD code object of version 4 or later, or "" for an unknown processor.
func FromELFFlags(flags uint32) string {
	names, index := strings.Fields(amdMachines), int(flags&0xff)-firstAMDMachine
	if index < 0 || index >= len(names) || names[index] == "-" {
		return ""
	}
	settings := [4]Setting{offBits: Off, onBits: On}
	return Target{Processor: Processor{Name: names[index]}, XNACK: settings[flags>>xnackShift&3], SRAMECC: settings[flags>>srameccShift&3]}.TargetID()
}

// WithELFFeatures returns such flags with the features that the target sets.
func (t Target) WithELFFeatures(flags uint32) uint32 {
	for shift, setting := range map[int]Setting{xnackShift: t.XNACK, srameccShift: t.SRAMECC} {
		if setting != Any {
			flags = flags&^(3<<shift) | map[Setting]uint32{Off: offBits, On: onBits}[setting]<<shift
		}
	}
	return flags
}

// AcceptsMachineCode is [Target.AcceptsProcessor] for code that is already generated, and so cannot leave open a feature that it sets.
func (t Target) AcceptsMachineCode(id string) bool {
	lacks := func(feature string) bool { return !strings.Contains(t.TargetID(), ":"+feature) }
	return t.AcceptsProcessor(id) && !slices.ContainsFunc(strings.Split(id, ":")[1:], lacks)
}
