package runner

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/tricc/tricc/driver/internal/cache"
	"github.com/tricc/tricc/driver/internal/distcc"
	"github.com/tricc/tricc/driver/internal/errand"
	"github.com/tricc/tricc/driver/internal/jobserver"
)

// A Team is the workers and this machine's cores, as some runs share them. The runs start as many
// jobs as all of them have room for, and a job holds a core only while it works here.
type Team struct {
	hosts    []distcc.Host
	client   distcc.Client
	cores    *jobserver.Slots
	width    int
	contents *cache.Contents
	// program returns the path of the distcc client.
	program func() (string, error)

	mutex sync.Mutex
	// away counts the orders that are being prepared or awaited.
	away int
}

// NewTeam returns a team that must be closed, or nil if there is none to use. At most limit jobs
// work here at once: with 0, one for each core, and never more than make allows.
func (r Runner) NewTeam(limit int) (*Team, error) {
	// Verifying builds here, so that it also finds a wrong result from a worker. A preloaded library
	// may change what a tool does.
	if len(r.Workers) == 0 || r.Store.Dir == "" || r.Results.Verify || Getenv(r.Env, "LD_PRELOAD") != "" {
		return nil, nil
	}
	limit = cmp.Or(limit, runtime.GOMAXPROCS(0))
	dir, err := filepath.Abs(filepath.Join(r.Store.Dir, "distcc"))
	if err != nil {
		return nil, err
	}
	_, _ = r.Store.MakeFolder(dir) // the client reports one that cannot be made
	t := &Team{
		client: distcc.Client{Dir: dir, Timeout: Getenv(r.Env, "DISTCC_IO_TIMEOUT")}, width: limit,
		contents: r.contents(), program: sync.OnceValues(r.findDistcc),
	}
	if err := distcc.CheckTimeout(t.client.Timeout); err != nil {
		return nil, err
	}
	for _, entry := range r.Workers {
		host, err := distcc.ParseHost(entry)
		if err != nil {
			return nil, err
		}
		if !host.Down {
			t.hosts, t.width = append(t.hosts, host), t.width+host.Limit
		}
	}
	t.cores = jobserver.NewSlots(Getenv(r.Env, "MAKEFLAGS"), limit)
	return t, nil
}

// Width is the number of jobs that the team has room for.
func (t *Team) Width() int { return t.width }

// Close lets go of make's tokens.
func (t *Team) Close() { t.cores.Close() }

func (r Runner) findDistcc() (string, error) {
	for _, folder := range filepath.SplitList(Getenv(r.Env, "PATH")) {
		path := filepath.Join(folder, "distcc")
		if info, err := os.Stat(path); err == nil && filepath.IsAbs(path) && info.Mode().IsRegular() {
			return path, nil
		}
	}
	return "", errors.New("found no distcc on PATH; to get it: sudo apt install distcc")
}

// everyWorker is the rest that follows a fault of this machine's.
func everyWorker() distcc.Rest { return distcc.Rest{Address: "all"} }

func lacking(address string, digest errand.Digest) distcc.Rest {
	return distcc.Rest{Address: address, Lacking: digest.String()}
}

// reserve returns the hosts that are not known to be unfit for an order, if they have room for one
// more of this process's. Else the job is better run here than left waiting.
func (t *Team) reserve(tricc errand.Digest, needs []errand.Need) (hosts []distcc.Host, release func(), err error) {
	rests, room := t.client.Rests(), 0
	for _, host := range t.hosts {
		bars := []distcc.Rest{everyWorker(), {Address: host.Address}, distcc.Stuck(host.Address), lacking(host.Address, tricc)}
		for _, need := range needs {
			bars = append(bars, lacking(host.Address, need.Digest))
		}
		if !slices.ContainsFunc(bars, func(r distcc.Rest) bool { return rests[r] }) {
			hosts, room = append(hosts, host), room+host.Limit
		}
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	switch {
	case hosts == nil:
		return nil, nil, errors.New("every worker is being left alone; `tricc doctor` tells why")
	case t.away >= room:
		return nil, nil, errors.New("every worker is busy")
	}
	t.away++
	return hosts, func() {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		t.away--
	}, nil
}

// A fault is a reason to leave a worker alone.
type fault struct {
	distcc.Rest
	reason string
}

func (f fault) Error() string { return f.reason }

func (f fault) warning() string {
	who, which := "worker "+f.Address+" is", ""
	if f.Rest == everyWorker() {
		who = "the workers are"
	} else if f.Lacking != "" && f.Rest != distcc.Stuck(f.Address) {
		which = " for such builds"
	}
	// A worker's words must not be able to move the cursor.
	reason := strings.Map(func(r rune) rune { return max(r, ' ') }, f.reason)
	return fmt.Sprintf("tricc: warning: %s not used%s for %.0f min: %s\n", who, which, f.Period().Minutes(), reason)
}
