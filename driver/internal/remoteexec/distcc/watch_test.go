package distcc

import (
	"context"
	"net"
	"os/exec"
	"testing"
	"time"
)

func TestSilentWorkerIsGivenUpOnlyOverAQuickJob(t *testing.T) {
	if _, err := exec.LookPath("distcc"); err != nil {
		t.Skip("missing tool: distcc")
	}
	for name, test := range map[string]struct {
		timeout        string
		quick, resting bool
		stuck          bool
	}{
		"quick job":          {quick: true, stuck: true},
		"long job":           {},
		"the user's timeout": {timeout: "1", quick: true},
		"found by another":   {timeout: "600", resting: true, stuck: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// The system takes the connection, and nothing reads from it.
			silent, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
			if err != nil {
				t.Fatal(err)
			}
			defer silent.Close()
			c, host := Client{Dir: t.TempDir(), Timeout: test.timeout, second: 10 * time.Millisecond}, Host{Address: silent.Addr().String(), Limit: 1}
			if test.resting {
				c.Begin(Stuck(host.Address))
			}
			runLocally := func(ctx context.Context) {
				if !test.quick {
					<-ctx.Done()
					time.AfterFunc(200*time.Millisecond, func() { silent.Close() })
				}
			}
			got, err := c.Send(t.Context(), exec.CommandContext(t.Context(), "distcc"), t.TempDir(), Request{[]Host{host}, []byte("request"), runLocally})
			if err != nil || len(got.Lost) != 1 || (got.Lost[0].Backoff == Stuck(host.Address)) != test.stuck {
				t.Errorf("got %+v and %v", got, err)
			}
		})
	}
}
