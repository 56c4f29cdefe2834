package vulkan

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"
	"unsafe"

	"github.com/tricc/tricc/cmd/internal/device/native"
	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/target/inspect"
)

// A call is the objects of one launch.
type call struct {
	builder
	args       []runner.Arg
	resources  []*resource
	ofArgument map[int]*resource
	printed    *resource
	// These are command buffers.
	upload, dispatch, download handle
	timestamps                 handle
}

func (m *module) Prepare(launch runner.Launch, scope *native.Scope) (native.Call, error) {
	if err := launch.Range.Check(); err != nil {
		return nil, err
	}
	index := slices.IndexFunc(m.kernels, func(k inspect.Kernel) bool { return k.Name == launch.Kernel })
	if index < 0 {
		return nil, errors.New("the module has no such entry point")
	}
	c := &call{builder: builder{module: m, scope: scope}, args: launch.Args, ofArgument: make(map[int]*resource)}
	if m.reflection != nil && m.reflection.Kernel(launch.Kernel) != nil {
		c.prepareKernel(m.kernels[index], launch)
	} else {
		c.prepareShader(m.kernels[index], launch)
	}
	return c, c.err
}

func argumentAs[T runner.Arg](c *call, index int, what string) T {
	arg, ok := c.args[index].(T)
	if !ok {
		c.fail(fmt.Errorf("it needs %s, which argument %d is not", what, index))
	}
	return arg
}

// hold makes a resource that of an argument.
func (c *call) hold(index int, r *resource) *resource {
	c.ofArgument[index] = c.supply(r, runner.Contents(c.args[index]))
	return r
}

// supply gives a resource some contents before each run.
func (c *call) supply(r *resource, first []byte) *resource {
	r.first, c.resources = first, append(c.resources, r)
	return r
}

func (c *call) recordDispatch(p pipeline, sets []handle, pushed []byte, r runner.Range) {
	groups, _, err := r.Grid("Vulkan")
	c.fail(err)
	c.recordAll(func(commands handle) {
		vk := c.vk
		vk.CmdBindPipeline(commands, pipelineBindPointCompute, p.handle)
		if len(sets) > 0 {
			vk.CmdBindDescriptorSets(commands, pipelineBindPointCompute, p.layout, 0, uint32(len(sets)), &sets[0], 0, 0)
		}
		if len(pushed) > 0 {
			vk.CmdPushConstants(commands, p.layout, shaderStageComputeBit, 0, uint32(len(pushed)), pushed)
		}
		vk.CmdDispatch(commands, groups[0], groups[1], groups[2])
	})
}

func (c *call) Write() error {
	for _, r := range c.resources {
		copy(r.mapped, r.first)
	}
	return c.submit(c.upload)
}

// Read also prints what the kernel has, where other runtimes do.
func (c *call) Read() ([][]byte, error) {
	if err := c.submit(c.download); err != nil {
		return nil, err
	}
	memory := native.MemoryFor(c.args)
	for i, arg := range c.args {
		if r := c.ofArgument[i]; r != nil {
			copy(memory[i], r.mapped)
		} else {
			copy(memory[i], runner.Contents(arg))
		}
	}
	if c.printed == nil {
		return memory, nil
	}
	text, lost := c.reflection.Printf.Text(c.printed.mapped)
	if _, err := os.Stdout.WriteString(text); err != nil || !lost {
		return memory, err
	}
	return nil, fmt.Errorf("it prints more than the %d bytes of printf's buffer hold; print less in one launch", len(c.printed.mapped))
}

// Run goes by the host's clock only if the queue has none.
func (c *call) Run() (time.Duration, error) {
	start := time.Now()
	if err := c.submit(c.dispatch); err != nil || c.clockBits == 0 {
		return time.Since(start), err
	}
	var ticks [2]uint64
	c.do("vkGetQueryPoolResults", func() result {
		return c.vk.GetQueryPoolResults(c.logical, c.timestamps, 0, 2, unsafe.Sizeof(ticks), &ticks, 8, queryResult64Bit|queryResultWaitBit)
	})
	elapsed := (ticks[1] - ticks[0]) & (1<<c.clockBits - 1)
	return time.Duration(float64(elapsed) * float64(c.properties.limits.timestampPeriod)), c.err
}
