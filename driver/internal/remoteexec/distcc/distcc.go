// Package distcc has the stock distcc client carry a request to tricc on a worker, and the answer back.
//
// The client chooses the worker, waits for one of its slots among all builds of this user, and tries
// another if one is lost. It sends only what it takes for C, and adds the host's triple to a command
// for clang. So the request poses as preprocessed C, the command is tricc's, and neither names a target.
package distcc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A Client sends requests.
type Client struct {
	// Dir holds the locks on slots, and notes of the workers that are left alone.
	Dir string
	// Timeout is how many seconds a worker may stay silent. With "", that depends on the job.
	Timeout string
	// second lets a test hurry the watch.
	second time.Duration
}

// A Request is some bytes for a worker, with the hosts that may take them.
type Request struct {
	Hosts []Host
	Body  []byte
	// RunLocally does the same work here, to no effect, which tells how long it takes.
	RunLocally func(context.Context)
}

const defaultTimeout = "120"

// CheckTimeout refuses a value of DISTCC_IO_TIMEOUT that distcc would refuse, or read only the start of.
func CheckTimeout(value string) error {
	if seconds, err := strconv.ParseInt(strings.TrimSpace(value), 10, 32); value != "" && (err != nil || seconds <= 0) {
		return fmt.Errorf("DISTCC_IO_TIMEOUT is %q, but distcc reads it as whole seconds, from 1 up; write 300 for five minutes, or unset it", value)
	}
	return nil
}

// A Loss is a worker that gave no answer.
type Loss struct {
	Backoff
	Reason string
}

// A Delivery is the outcome of a request.
type Delivery struct {
	// Answer is nil unless the worker at Address has given one.
	Answer  []byte
	Address string
	Lost    []Loss
}

// The client's files.
const requestFile, answerFile, logFile = "request.i", "reply.o", "log"

// run has the client send a request for a compiler.
func (c Client) run(ctx context.Context, cmd *exec.Cmd, folder, compiler string, r Request) (o outcome, err error) {
	if err := errors.Join(os.MkdirAll(c.Dir, 0o700), os.WriteFile(filepath.Join(folder, requestFile), r.Body, 0o666)); err != nil {
		return o, err
	}
	// Otherwise every machine of a team would start with the same worker.
	list := "--randomize"
	for _, host := range r.Hosts {
		list += " " + host.spec()
	}
	cmd.Dir, cmd.Args = folder, append(cmd.Args, compiler, "-c", requestFile, "-o", answerFile)
	cmd.Env = []string{
		"DISTCC_HOSTS=" + list, "DISTCC_DIR=" + c.Dir, "TMPDIR=" + folder, "DISTCC_IO_TIMEOUT=" + cmp.Or(c.Timeout, defaultTimeout),
		// What cannot be sent as it is, is the caller's to build.
		"DISTCC_FALLBACK=0", "DISTCC_SKIP_LOCAL_RETRY=1", "DISTCC_NO_REWRITE_CROSS=1",
		// It would look for a free slot once a second, which is the time of ten jobs.
		"DISTCC_PAUSE_TIME_MSEC=20",
		// Only the log tells which hosts were tried.
		"DISTCC_VERBOSE=1", "DISTCC_LOG=" + logFile,
	}
	var stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stderr, &stderr
	logPath := filepath.Join(folder, logFile)
	o.failure = cmd.Start()
	if o.failure == nil {
		ctx, stop := context.WithCancel(ctx)
		var watching sync.WaitGroup
		watching.Go(func() {
			o.stuck = r.RunLocally != nil && c.watch(ctx, logPath, r)
			if o.stuck {
				_ = cmd.Process.Kill()
			}
		})
		o.failure = cmd.Wait()
		stop()
		watching.Wait()
	}
	log, err := os.ReadFile(logPath)
	if err != nil {
		return o, fmt.Errorf("%s does not work: %w", cmd.Path, cmp.Or(o.failure, err))
	}
	o.log, o.stderr = string(log), stderr.String()
	return o, nil
}

// An outcome has the client's log, and the messages and the failure of either it or the compiler.
type outcome struct {
	log, stderr string
	failure     error
	// stuck is set if the client was ended for waiting too long.
	stuck bool
}

// AllowsOthers reports a host that would run cc, which it is asked to do on an empty file.
// Cmd and folder are as for [Client.Send].
func (c Client) AllowsOthers(ctx context.Context, cmd *exec.Cmd, folder string, host Host) bool {
	o, _ := c.run(ctx, cmd, folder, "cc", Request{Hosts: []Host{host}})
	return strings.Contains(o.log, " got DONE")
}

// Send offers a request to the hosts. Cmd is the client, without arguments, and folder is an empty one
// for its files. An error is a fault of this machine.
func (c Client) Send(ctx context.Context, cmd *exec.Cmd, folder string, r Request) (Delivery, error) {
	o, err := c.run(ctx, cmd, folder, "tricc", r)
	if err != nil {
		return Delivery{}, err
	}
	tried, fault := readLog(o.log, r.Hosts)
	last := len(tried) - 1
	switch {
	case last < 0 && fault != "":
		return Delivery{}, fmt.Errorf("%s: %s", cmd.Path, fault)
	case last < 0: // distcc is leaving all of them alone
		return Delivery{}, nil
	case o.failure == nil:
		answer, err := os.ReadFile(filepath.Join(folder, answerFile))
		return Delivery{answer, tried[last].Address, tried[:last]}, err
	case o.stuck:
		tried[last] = Loss{Stuck(tried[last].Address), "it stayed silent for far longer than a job takes here, and so is hung or overloaded"}
		return Delivery{Lost: tried}, nil
	}
	// What the worker's tricc says of itself is more than distcc can.
	line, _, _ := strings.Cut(strings.TrimSpace(o.stderr), "\n")
	tried[last].Reason = cmp.Or(line, tried[last].Reason, o.failure.Error())
	return Delivery{Lost: tried}, nil
}

// readLog lists the hosts that were tried, each with its first error, and any error before the first.
func readLog(log string, hosts []Host) (tried []Loss, fault string) {
	for line := range strings.Lines(log) {
		if i := slices.IndexFunc(hosts, func(h Host) bool { return strings.Contains(line, " exec on "+h.spec()+": ") }); i >= 0 {
			tried = append(tried, Loss{Backoff: Backoff{Address: hosts[i].Address}})
		}
		_, complaint, isError := strings.Cut(strings.TrimSpace(line), "ERROR: ")
		switch {
		case !isError, strings.HasPrefix(complaint, "failed to distribute"):
		case tried == nil:
			fault = cmp.Or(fault, complaint)
		case tried[len(tried)-1].Reason == "":
			tried[len(tried)-1].Reason = explain(complaint)
		}
	}
	return tried, fault
}

// explain puts the client's usual complaints in terms of what happened to the worker.
func explain(complaint string) string {
	for _, known := range [...]struct{ words, meaning string }{
		{"Connection refused", "nothing listens there"},
		{"IO timeout", "it stayed silent for too long; DISTCC_IO_TIMEOUT gives the seconds to wait"},
		{"timeout while connecting", "it does not answer"},
		{"unexpected eof", hungUp},
		{"Connection reset", hungUp},
		{"Broken pipe", hungUp},
	} {
		if strings.Contains(complaint, known.words) {
			return known.meaning
		}
	}
	return complaint
}

const hungUp = "it hung up; its distccd has died, or does not allow this machine (--allow) or tricc (DISTCC_CMDLIST)"
