package signature

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/launch/layout"
	"github.com/tricc/tricc/cmd/internal/launch/spec"
	"github.com/tricc/tricc/target/inspect"
)

// Bind checks the arguments, and returns them as a runner takes them. Each buffer and image keeps its index.
// Where a last local pointer is left over, as in SPIR-V from CUDA, it gets the bytes of the extern __shared__ array.
func (s Signature) Bind(arguments []spec.Argument, shared int) ([]runner.Arg, error) {
	if shared == 0 && s.Kernel.DynamicShared != nil {
		return nil, fmt.Errorf("kernel %s has an extern __shared__ array; give its size with --shared", s.Name())
	}
	if shared > 0 && s.lacksLocal(len(arguments)) {
		arguments = append(slices.Clip(arguments), spec.Argument{Arg: runner.Local(shared)})
	}
	parameters, buffers := s.Parameters, 0
	var offsets []int
	if s.block != nil {
		offsets, buffers = s.block.offsets, len(parameters)-len(s.block.offsets)
		if len(arguments) == buffers+1 && len(offsets) > 1 && arguments[buffers].Data.Type.IsStruct() {
			parameters, offsets = append(slices.Clip(parameters[:buffers]), s.block.whole), []int{0}
		}
	}
	if len(arguments) != len(parameters) {
		return nil, fmt.Errorf("kernel %s takes %d %s, not %d%s:\n%s", s.Name(), len(parameters), plural(len(parameters), "argument"), len(arguments), s.countHint(arguments), s)
	}
	args := make([]runner.Arg, len(arguments))
	for i, a := range arguments {
		var err error
		if args[i], err = parameters[i].take(a); err != nil {
			return nil, fmt.Errorf("argument %d, %s, %w:\n%s", i, a, err, s)
		}
	}
	if s.block == nil {
		return args, nil
	}
	block := make(runner.Value, s.block.whole.size())
	for i, offset := range offsets {
		copy(block[offset:], args[buffers+i].(runner.Value))
	}
	return append(args[:buffers], block), nil
}

// lacksLocal reports that so many arguments leave only a last local pointer.
func (s Signature) lacksLocal(count int) bool {
	all := s.Kernel.Arguments
	return len(all) == count+1 && all[count].AddressSpace == inspect.Local
}

func plural(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

func (s Signature) countHint(arguments []spec.Argument) string {
	if s.lacksLocal(len(arguments)) && s.Kernel.Arguments[len(arguments)].Name == "" {
		return "; if the last is an extern __shared__ array, give its size with --shared"
	}
	if n := len(s.Parameters); len(arguments) > n {
		if _, isLocal := arguments[n].Arg.(runner.Local); isLocal {
			return "; the size of an extern __shared__ array goes in --shared"
		}
	}
	return ""
}

func (p Parameter) take(a spec.Argument) (runner.Arg, error) {
	given, fits := "", false
	var err error
	switch arg := a.Arg.(type) {
	case runner.Value:
		if given, fits = "a value", p.Kind == inspect.Value || p.Kind == ""; fits {
			return p.takeValue(a.Data)
		}
	case runner.Buffer:
		given, fits = "a buffer", p.Kind == "" || p.Kind == inspect.Pointer && p.AddressSpace != inspect.Local
		err = p.checkBuffer(a)
	case runner.Local:
		given, fits = "local memory", p.AddressSpace == inspect.Local
	case runner.Sampler:
		given, fits = "a sampler", p.Kind == inspect.Sampler
	case runner.Image:
		if arg.Object != nil {
			given, fits = "a texture or a surface", p.Kind == "" || p.Kind == inspect.Pointer || p.Kind == inspect.Value && p.size() == 8
		} else if given, fits = "an image", p.Kind == inspect.Image; cmp.Or(p.shape, arg.Shape) != arg.Shape {
			given, fits = "an image of another shape", false
		}
	}
	if !fits {
		return nil, fmt.Errorf("is %s, but the kernel takes %s", given, p)
	}
	return a.Arg, err
}

// takeValue moves each number to where the kernel has it, if that is known.
func (p Parameter) takeValue(given layout.Data) (runner.Arg, error) {
	t, want := given.Type, p.Element
	switch {
	case want.Fields != nil && t.Resembles(want):
		value := layout.Data{Type: want, Bytes: make([]byte, max(want.Size, p.size()))}
		for i := range want.Fields {
			_, bits := given.Get(i)
			value.Set(i, bits)
		}
		return runner.Value(value.Bytes[:p.size()]), nil
	case want.Fields != nil || p.isInteger && !t.IsStruct() && (len(t.Fields) > 1 || t.Fields[0].Class == layout.Float):
		return nil, fmt.Errorf("is %s, but the kernel takes %s", t.Name, p)
	case t.Size != p.size():
		return nil, fmt.Errorf("has %d %s, but the kernel takes %d", t.Size, plural(t.Size, "byte"), p.size())
	}
	return runner.Value(given.Bytes), nil
}

// checkBuffer lets scalars fill vectors, and the reverse, but no number land in the place of another type or of padding.
func (p Parameter) checkBuffer(a spec.Argument) error {
	t, want := a.Data.Type, p.Element
	switch {
	case len(a.Data.Bytes) < p.leastBytes:
		return fmt.Errorf("has %d bytes, but %s needs at least %d", len(a.Data.Bytes), p, p.leastBytes)
	case !a.HasMemory() || want.Fields == nil || t.Size == 1 || want.Size == 1: // bytes may hold anything
	case t.IsStruct() && want.IsStruct() && a.Data.Len() == 1 && covers(t, want), t.Size == want.Size && covers(t, want):
	case t.Resembles(want):
		return fmt.Errorf("has elements of %d bytes, laid out otherwise than the %d of %s; write %s[]", t.Size, want.Size, p, want.Name)
	case slices.ContainsFunc(slices.Concat(t.Fields, want.Fields), func(f layout.Field) bool { return !t.Fields[0].Resembles(f.Scalar) }):
		return fmt.Errorf("holds %s, but the kernel takes %s%s", t.Name, p, conversionHint(a, want))
	case isPadded(t) || isPadded(want) && a.Data.Shape[len(a.Data.Shape)-1]*t.Size != want.Size:
		return fmt.Errorf("holds %s, but the kernel takes %s, and only one of them has padding; write %s[]", t.Name, p, want.Name)
	}
	return nil
}

// covers reports whether one type has a like number wherever another has one. The rest of it may stand for padding.
func covers(t, other layout.Type) bool {
	at := map[int]layout.Scalar{}
	for _, f := range t.Fields {
		at[f.Offset] = f.Scalar
	}
	return !slices.ContainsFunc(other.Fields, func(f layout.Field) bool { return !f.Resembles(at[f.Offset]) })
}

func isPadded(t layout.Type) bool { return t.Size != len(t.Fields)*t.Fields[0].Size }

func conversionHint(a spec.Argument, want layout.Type) string {
	if !spec.IsArrayName(a.File) {
		return ""
	}
	return fmt.Sprintf("; %s[]=@%s converts it", want.Name, a.File)
}
