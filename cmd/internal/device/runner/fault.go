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
	// Detail says what the other fields cannot, such as where the rest of a work-group is.
	Detail string `json:"detail,omitempty"`
}

// A FaultKind is a class of mistakes.
type FaultKind string

// The kinds of fault.
const (
	OutOfBounds      FaultKind = "out_of_bounds"
	Misaligned       FaultKind = "misaligned"
	Uninitialised    FaultKind = "uninitialised"
	DivergentBarrier FaultKind = "divergent_barrier"
	Trap             FaultKind = "trap"
	Stopped          FaultKind = "stopped" // still running when its context ended
)

var faultWords = map[FaultKind]string{
	OutOfBounds:      "access out of bounds",
	Misaligned:       "misaligned access",
	Uninitialised:    "read of uninitialised local memory",
	DivergentBarrier: "a barrier that not all work-items reach",
	Trap:             "trap",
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
	// Name is that of the argument or variable, or else of the kind of memory.
	Name  string `json:"name,omitempty"`
	Bytes int    `json:"bytes"`
}

func (f *Fault) Error() string {
	var text strings.Builder
	if f.File != "" {
		fmt.Fprintf(&text, "%s:%d: ", f.File, f.Line)
	}
	fmt.Fprintf(&text, "kernel %s", f.Kernel)
	if f.WorkItem != nil {
		fmt.Fprintf(&text, ", work-item %s", strings.ReplaceAll(strings.Trim(fmt.Sprint(f.WorkItem), "[]"), " ", ","))
	}
	fmt.Fprintf(&text, ": %s", faultWords[f.Kind])
	if f.Access != nil {
		fmt.Fprintf(&text, ": %s", f.Access)
	}
	if f.Detail != "" {
		fmt.Fprintf(&text, ": %s", f.Detail)
	}
	return text.String()
}

func (a *Access) String() string {
	verb := "reads"
	if a.Write {
		verb = "writes"
	}
	if a.Region == nil {
		return fmt.Sprintf("it %s %d bytes at address %#x, which is in no buffer", verb, a.Bytes, uint64(a.Offset))
	}
	return fmt.Sprintf("it %s %d bytes at offset %d of %s, which has %d", verb, a.Bytes, a.Offset, a.Region, a.Region.Bytes)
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
