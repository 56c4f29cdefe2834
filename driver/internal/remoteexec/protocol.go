package remoteexec

import (
	"crypto/sha256"
	"errors"
	"slices"

	"github.com/tricc/tricc/driver/plan"
	"github.com/tricc/tricc/toolchains"
)

// A Digest tells contents apart.
type Digest = [sha256.Size]byte

// A Request asks for some jobs to be run in turn.
type Request struct {
	Jobs  []plan.Job `json:"jobs"`
	Needs []Need     `json:"needs"`
	// Dir is the working folder as debug information names it, if any does.
	Dir string `json:"dir,omitempty"`
	// FrontEnd is the sender's command for clang's front end, for a job that [probesHost].
	FrontEnd []string `json:"front_end,omitempty"`
	// Files are intermediate files, sources and headers. The jobs see no others of the sender's.
	Files []File `json:"files"`
}

// A Need is a tool or a device library.
type Need struct {
	// Path is where the sender has it, and how its jobs name it.
	Path   string `json:"path"`
	Digest Digest `json:"digest"`
	// Tool is zero for a library.
	Tool toolchains.Tool `json:"tool,omitzero"`
	// ResourceDir is where the sender's clang has its own headers.
	ResourceDir string `json:"resource_dir,omitempty"`
}

func (n Need) String() string {
	if n.Tool.Name == "" {
		return n.Path
	}
	return n.Tool.String() + " (" + n.Path + ")"
}

// A File may have several names, which "#pragma once" can tell from several copies.
type File struct {
	Names []string `json:"names"`
	Data  []byte   `json:"-"`
}

// A Reply answers a request.
type Reply struct {
	Request Digest `json:"request"`
	// Lacks is a need that the worker cannot meet. It has then run nothing.
	Lacks *Need `json:"lacks,omitempty"`
	// Stderr has the messages of each job that succeeded. The worker stops at the first that does not,
	// and Stopped says why. Failed tells a job that was run from one that was declined.
	Stderr  [][]byte `json:"stderr"`
	Stopped string   `json:"stopped,omitempty"`
	Failed  bool     `json:"failed,omitempty"`
	// Read is a rule that names every file which the front end read or found, the system's included.
	Read []byte `json:"read,omitempty"`
	// Confined is set if the system kept the tools from all files but their own.
	Confined bool `json:"confined"`
	// Files are what those jobs wrote, as [returnedBy] lists it.
	Files []File `json:"files"`
}

// writtenBy lists all the files that a job writes.
func writtenBy(job plan.Job) []string {
	written := append([]string{}, job.Outputs...)
	if h := job.Headers; h != nil {
		for _, report := range [...]string{h.Rule, h.Graph} {
			if report != "" && !slices.Contains(written, report) {
				written = append(written, report)
			}
		}
	}
	return written
}

// returnedBy leaves out what each machine makes once and keeps.
func returnedBy(job plan.Job) []string {
	if job.Reusable {
		return nil
	}
	return writtenBy(job)
}

// errNamesScratch is for a file, such as a list of the modules to link, that means nothing on another machine.
var errNamesScratch = errors.New("one of its files names temporary files")
