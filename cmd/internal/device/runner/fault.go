package runner

import (
	"fmt"
	"strings"
)

// A Fault is a kernel's own mistake, as a simulator saw it.
type Fault struct {
	Kind   FaultKind `json:"kind"`
	Kernel string    `json:"kernel"`
	// WorkItem is the global id, with as many dimensions as the launch.
	WorkItem []int `json:"work_item,omitempty"`
	// Access is set for a fault in reading or writing memory.
	Access *Access `json:"access,omitempty"`
	// File and Line are known if the artifact has a table of lines.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Callers are the calls that led there, inlined or not, from the innermost.
	Callers []Location `json:"callers,omitempty"`
	// Detail says what the other fields cannot, such as where the rest of a work-group is.
	Detail string `json:"detail,omitempty"`
}

// A Location is a line of source.
type Location struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (l Location) String() string { return fmt.Sprintf("%s:%d", l.File, l.Line) }

// A FaultKind is a class of mistakes.
type FaultKind string

// The kinds of fault.
const (
	OutOfBounds      FaultKind = "out_of_bounds"
	Misaligned       FaultKind = "misaligned"
	Forbidden        FaultKind = "forbidden" // as a write to constant memory
	Uninitialised    FaultKind = "uninitialised"
	DivergentBarrier FaultKind = "divergent_barrier"
	Trap             FaultKind = "trap"      // or a failed assertion
	Exhausted        FaultKind = "exhausted" // its stack, or the room for what it prints
	Stopped          FaultKind = "stopped"   // still running when its context ended
)

var faultWords = map[FaultKind]string{
	OutOfBounds:      "access out of bounds",
	Misaligned:       "misaligned access",
	Forbidden:        "forbidden operation",
	Uninitialised:    "read of uninitialised local memory",
	DivergentBarrier: "a barrier that not all work-items reach",
	Trap:             "trap",
	Exhausted:        "out of memory",
	Stopped:          "stopped",
}

// An Access is one read or write.
type Access struct {
	Write bool `json:"write"`
	Bytes int  `json:"bytes"`
	// Offset is from the start of the region, or is the address if there is no region.
	Offset int64   `json:"offset"`
	Region *Region `json:"region,omitempty"`
}

// A Region is the buffer or variable that an access was in, or nearest to.
type Region struct {
	// Argument is the index of the argument that it was passed as, if any.
	Argument *int `json:"argument,omitempty"`
	// Name is that of the argument, or else words such as "local variable tile".
	Name  string `json:"name,omitempty"`
	Bytes int    `json:"bytes"`
}

// DynamicShared is the name of the region that [Launch.DynamicLocal] sizes.
const DynamicShared = "the dynamic shared memory"

func (f *Fault) Error() string {
	var text strings.Builder
	if f.File != "" {
		fmt.Fprintf(&text, "%s: ", Location{f.File, f.Line})
	}
	fmt.Fprintf(&text, "kernel %s", f.Kernel)
	if f.WorkItem != nil {
		fmt.Fprintf(&text, ", work-item %s", FormatID(f.WorkItem))
	}
	fmt.Fprintf(&text, ": %s", faultWords[f.Kind])
	if f.Access != nil {
		fmt.Fprintf(&text, ": %s", f.Access)
	}
	if f.Detail != "" {
		fmt.Fprintf(&text, ": %s", f.Detail)
	}
	for _, caller := range f.Callers {
		fmt.Fprintf(&text, "\n  called from %s", caller)
	}
	return text.String()
}

// FormatID spells a work-item's id as a launch's sizes are spelled.
func FormatID(id []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(id), "[]"), " ", ",")
}

func (a *Access) String() string {
	verb, unit := "reads", "bytes"
	if a.Write {
		verb = "writes"
	}
	if a.Bytes == 1 {
		unit = "byte"
	}
	if a.Region == nil {
		return fmt.Sprintf("it %s %d %s at address %#x, which is in no buffer", verb, a.Bytes, unit, uint64(a.Offset))
	}
	return fmt.Sprintf("it %s %d %s at offset %d of %s, which has %d", verb, a.Bytes, unit, a.Offset, a.Region, a.Region.Bytes)
}

func (r *Region) String() string {
	switch {
	case r.Argument == nil:
		return r.Name
	case r.Name == "":
		return fmt.Sprintf("argument %d", *r.Argument)
	}
	return fmt.Sprintf("argument %d (%s)", *r.Argument, r.Name)
}
