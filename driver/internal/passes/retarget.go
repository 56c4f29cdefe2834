package passes

import (
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/retarget"
	"github.com/tricc/tricc/target/spirv/opt"
	"github.com/tricc/tricc/target/spirv/reader"
)

// Specialize sets some specialisation constants of a SPIR-V module, and leaves the others open.
type Specialize struct {
	Values map[uint32]string `json:"values"`
}

func (s *Specialize) run(job files) error {
	module, err := readModule(job.inputs[0])
	if err == nil {
		module, err = opt.Specialize(module, opt.Settings{Values: s.Values})
	}
	if err != nil {
		return err
	}
	return job.write(module.Encode())
}

// ReadSPIRV writes SPIR-V as LLVM IR.
type ReadSPIRV reader.Options

func (r *ReadSPIRV) run(job files) error {
	module, err := readModule(job.inputs[0])
	if err != nil {
		return err
	}
	text, err := reader.Read(module, reader.Options(*r))
	return job.write(asBytes(text), err)
}

// Retarget moves IR from SPIR to another target. Its second input is the IR of [retarget.ModelSource].
type Retarget struct {
	Target target.Target `json:"target"`
}

func (r *Retarget) run(job files) error {
	model, err := readText(job.inputs[1])
	if err != nil {
		return err
	}
	return job.rewrite(func(text string) (string, error) { return retarget.Module(text, r.Target, model) })
}

// Reconcile runs [retarget.Reconcile] on linked IR.
type Reconcile struct{}

func (*Reconcile) run(job files) error {
	return job.rewrite(retarget.Reconcile)
}
