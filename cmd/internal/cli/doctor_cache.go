package cli

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/tricc/tricc/driver"
)

type remoteCacheCheck struct {
	Server   string   `json:"server"`
	ReadOnly bool     `json:"read_only"`
	Works    bool     `json:"works"`
	Problem  string   `json:"problem,omitempty"`
	Advice   []string `json:"advice,omitempty"`
}

// checkRemoteCache returns nil if no shared cache is set.
func checkRemoteCache(ctx context.Context, settings driver.Settings) (*remoteCacheCheck, error) {
	server := settings.RemoteCache
	if server.URL == "" {
		return nil, nil
	}
	d, err := driver.New(driver.Options{Settings: settings, Env: os.Environ()})
	if err != nil {
		return nil, err
	}
	c := &remoteCacheCheck{Server: server.URL, ReadOnly: server.ReadOnly}
	c.Advice, err = d.CheckRemoteCache(ctx)
	if c.Works = err == nil; !c.Works {
		c.Problem = err.Error()
	}
	return c, nil
}

func (c *remoteCacheCheck) print(w io.Writer) {
	state := "works"
	if !c.Works {
		state = "DOES NOT WORK"
	} else if c.ReadOnly {
		state = "works (read-only)"
	}
	fmt.Fprintf(w, "shared cache, %s: %s\n", c.Server, state)
	printIndented(w, c.Problem)
	printIndented(w, c.Advice...)
}
