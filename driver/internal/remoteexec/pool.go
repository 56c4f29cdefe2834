package remoteexec

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tricc/tricc/driver/internal/cache"
	"github.com/tricc/tricc/driver/internal/environ"
	"github.com/tricc/tricc/driver/internal/jobserver"
	"github.com/tricc/tricc/driver/internal/remoteexec/distcc"
)

// A Pool is the workers and this machine's cores, as some runs share them. The runs start as many
// jobs as all of them have room for, and a job holds a core only while it works here.
type Pool struct {
	hosts    []distcc.Host
	distcc   distcc.Client
	cores    *jobserver.Slots
	width    int
	digester *cache.Digester
	// program returns the path of the distcc client.
	program func() (string, error)

	// inFlight counts the requests that are being prepared or awaited.
	inFlight atomic.Int64
}

// NewPool returns a pool that must be closed, or nil if there is none to use. At most limit jobs
// work here at once: with 0, one for each core, and never more than make allows.
func (c Client) NewPool(limit int) (*Pool, error) {
	env, s := c.Cache.Env, c.Cache.Store
	// Verifying builds here, so that it also finds a wrong result from a worker. A preloaded library
	// may change what a tool does.
	if len(c.Workers) == 0 || s.Dir == "" || c.Cache.Verify || environ.Get(env, "LD_PRELOAD") != "" {
		return nil, nil
	}
	limit = cmp.Or(limit, runtime.GOMAXPROCS(0))
	dir, err := filepath.Abs(filepath.Join(s.Dir, "distcc"))
	if err != nil {
		return nil, err
	}
	_, _ = s.MakeFolder(dir) // the client reports one that cannot be made
	p := &Pool{
		distcc: distcc.Client{Dir: dir, Timeout: environ.Get(env, "DISTCC_IO_TIMEOUT")}, width: limit,
		digester: c.Cache.Digester(), program: sync.OnceValues(func() (string, error) { return findDistcc(env) }),
	}
	if err := distcc.CheckTimeout(p.distcc.Timeout); err != nil {
		return nil, err
	}
	for _, entry := range c.Workers {
		host, err := distcc.ParseHost(entry)
		if err != nil {
			return nil, err
		}
		if !host.Down {
			p.hosts, p.width = append(p.hosts, host), p.width+host.Limit
		}
	}
	p.cores = jobserver.NewSlots(environ.Get(env, "MAKEFLAGS"), limit)
	return p, nil
}

// Width is the number of jobs that the pool has room for.
func (p *Pool) Width() int { return p.width }

// Close lets go of make's tokens.
func (p *Pool) Close() { p.cores.Close() }

func findDistcc(env []string) (string, error) {
	for _, folder := range filepath.SplitList(environ.Get(env, "PATH")) {
		path := filepath.Join(folder, "distcc")
		if info, err := os.Stat(path); err == nil && filepath.IsAbs(path) && info.Mode().IsRegular() {
			return path, nil
		}
	}
	return "", errors.New("found no distcc on PATH; to get it: sudo apt install distcc")
}

// everyWorker is the backoff that follows a fault of this machine's.
func everyWorker() distcc.Backoff { return distcc.Backoff{Address: "all"} }

func lacking(address string, digest Digest) distcc.Backoff {
	return distcc.Backoff{Address: address, Lacking: hex.EncodeToString(digest[:])}
}

// reserve returns the hosts that are not known to be unfit for a request, if they have room for one
// more of this process's. Else the job is better run here than left waiting.
func (p *Pool) reserve(tricc Digest, needs []Need) (hosts []distcc.Host, release func(), err error) {
	backoffs, room := p.distcc.Backoffs(), 0
	for _, host := range p.hosts {
		bars := []distcc.Backoff{everyWorker(), {Address: host.Address}, distcc.Stuck(host.Address), lacking(host.Address, tricc)}
		for _, need := range needs {
			bars = append(bars, lacking(host.Address, need.Digest))
		}
		if !slices.ContainsFunc(bars, func(b distcc.Backoff) bool { return backoffs[b] }) {
			hosts, room = append(hosts, host), room+host.Limit
		}
	}
	if hosts == nil {
		return nil, nil, errors.New("every worker is being left alone; `tricc doctor` tells why")
	}
	release = func() { p.inFlight.Add(-1) }
	if p.inFlight.Add(1) > int64(room) {
		release()
		return nil, nil, errors.New("every worker is busy")
	}
	return hosts, release, nil
}

// A fault is a reason to leave a worker alone.
type fault struct {
	distcc.Backoff
	reason string
}

func (f fault) Error() string { return f.reason }

func (f fault) warning() string {
	who, which := "worker "+f.Address+" is", ""
	if f.Backoff == everyWorker() {
		who = "the workers are"
	} else if f.Lacking != "" && f.Backoff != distcc.Stuck(f.Address) {
		which = " for such builds"
	}
	// A worker's words must not be able to move the cursor.
	reason := strings.Map(func(r rune) rune { return max(r, ' ') }, f.reason)
	return fmt.Sprintf("%s not used%s for %.0f min: %s", who, which, f.Period().Minutes(), reason)
}
