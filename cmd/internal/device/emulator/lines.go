package emulator

import (
	"debug/dwarf"
	"path"
	"slices"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
)

// trace returns the lines of an instruction, and of the calls that will return to some addresses. Only a fault needs them.
func (m *module) trace(at uint64, returns []uint64) (lines sanitizer.Trace) {
	data, err := m.file.DWARF()
	if err != nil {
		return nil
	}
	lines = linesAt(data, at-imageBase)
	for _, address := range slices.Backward(slices.Compact(slices.Clone(returns))) {
		lines = append(lines, linesAt(data, address-1-imageBase)...)
	}
	return lines
}

// linesAt falls back on the rows before, where the user's own line is lost.
func linesAt(data *dwarf.Data, pc uint64) sanitizer.Trace {
	const furthest = 32
	for range furthest {
		lines, start := inlinedAt(data, pc)
		if lines == nil || lines.IsKnown() {
			return lines
		}
		pc = start - 1
	}
	return nil
}

// inlinedAt also returns where the row of the table starts.
func inlinedAt(data *dwarf.Data, pc uint64) (lines sanitizer.Trace, start uint64) {
	entries := data.Reader()
	unit, err := entries.SeekPC(pc)
	if err != nil {
		return nil, 0
	}
	table, err := data.LineReader(unit)
	if err != nil || table == nil {
		return nil, 0
	}
	row, isCovered := rowAt(table, pc)
	if !isCovered {
		return nil, 0
	}
	folder, _ := unit.Val(dwarf.AttrCompDir).(string)
	locate := func(file *dwarf.LineFile, line int) runner.Location {
		if file == nil {
			return runner.Location{}
		}
		return runner.Location{File: choose(path.IsAbs(file.Name), path.Clean(file.Name), path.Join(folder, file.Name)), Line: line}
	}
	// Each inlined call that holds the address is inside the one before.
	var function string
	for e, _ := entries.Next(); e != nil && e.Tag != dwarf.TagCompileUnit; e, _ = entries.Next() {
		ranges, _ := data.Ranges(e)
		if !slices.ContainsFunc(ranges, func(r [2]uint64) bool { return r[0] <= pc && pc < r[1] }) {
			continue
		}
		file, _ := e.Val(dwarf.AttrCallFile).(int64)
		line, _ := e.Val(dwarf.AttrCallLine).(int64)
		switch {
		case e.Tag == dwarf.TagSubprogram:
			function = nameOf(data, e)
		case e.Tag != dwarf.TagInlinedSubroutine || uint64(file) >= uint64(len(table.Files())):
		case nameOf(data, e) != function: // Clang makes up a call from a kernel's entry to its body, which has the same name.
			lines = append(lines, locate(table.Files()[file], int(line)))
		}
	}
	lines = append(lines, locate(row.File, row.Line))
	slices.Reverse(lines)
	return lines, row.Address
}

func nameOf(data *dwarf.Data, e *dwarf.Entry) (name string) {
	if origin, ok := e.Val(dwarf.AttrAbstractOrigin).(dwarf.Offset); ok {
		entries := data.Reader()
		entries.Seek(origin)
		e, _ = entries.Next()
	}
	if e != nil {
		name, _ = e.Val(dwarf.AttrName).(string)
	}
	return name
}

// rowAt reads the whole table, whose sequences need not be in the order that SeekPC wants.
func rowAt(table *dwarf.LineReader, pc uint64) (row dwarf.LineEntry, found bool) {
	table.Reset()
	row.EndSequence = true
	for next := row; table.Next(&next) == nil; row = next {
		if !row.EndSequence && row.Address <= pc && pc < next.Address {
			return row, true
		}
	}
	return row, false
}
