package reflection

import (
	"encoding/binary"
	"encoding/json"
	"encoding/xml"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

func tool(t *testing.T, path string) string {
	t.Helper()
	path = filepath.Join(os.Getenv("TRICC_TEST_TOOLS"), path)
	if _, err := os.Stat(path); err != nil {
		t.Skip(err)
	}
	return path
}

func emptyKernels(names ...string) *spirv.Module {
	m := &spirv.Module{Version: spec.Version13, Bound: 1}
	b := spirv.NewBuilder(m)
	b.Add(spirv.Inst{Op: spec.OpCapability, Operands: []uint32{uint32(spec.CapabilityShader)}})
	b.Add(spirv.Inst{Op: spec.OpMemoryModel, Operands: []uint32{uint32(spec.AddressingModelLogical), uint32(spec.MemoryModelGLSL450)}})
	for _, name := range names {
		f := b.Func(b.NewID(), b.FuncType(b.Void()), spec.FunctionControlNone)
		f.Block(0)
		f.Do(spec.OpReturn)
		b.EntryPoint(spec.ExecutionModelGLCompute, f.ID, name)
		b.ExecutionMode(f.ID, spec.ExecutionModeLocalSize, 1, 1, 1)
	}
	return m
}

// everything has each kind of argument, and no number twice in one instruction.
func everything() *Module {
	pushed := func(offset uint32) Place { return Place{In: PushConstant, Offset: offset, Size: 4} }
	k := Kernel{Name: "all", WorkGroupSize: [3]uint32{2, 3, 4}, SubGroupSize: 32, Prints: true}
	for _, f := range argumentForms {
		a := Argument{Kind: f.what, Place: Place{In: f.in}, Source: Source{Name: "a"}}
		for i, field := range a.operands() {
			*field = 100 + uint32(i)
		}
		k.Arguments = append(k.Arguments, a)
	}
	k.Arguments[0].Source = Source{Name: "in", Type: "float*", AddressSpace: "constant", Const: true, Volatile: true}
	k.Arguments[5].Source = Source{Name: "picture", Type: "image2d_t", AddressSpace: "global", Access: "read_only"}
	k.Arguments[5].ChannelOrder, k.Arguments[5].ChannelType = pushed(8), Place{UniformBuffer, 1, 2, 12, 4}
	k.Arguments[9].SamplerMask = pushed(16)
	return &Module{
		Kernels:       []Kernel{k, {Name: "none", Arguments: []Argument{}}},
		WorkGroupSize: []uint32{0, 1, 2}, GlobalOffset: []uint32{5, 6, 7}, WorkDim: []uint32{8}, MaxSubGroupSize: []uint32{9},
		Ranges:    []Range{{"global_size", pushed(32)}},
		Samplers:  []LiteralSampler{{Place{In: SamplerDescriptor, Set: 1, Binding: 2}, 0x13}},
		Constants: &Data{Place: Place{In: StorageBuffer, Set: 2, Binding: 3}, Size: 2, Bytes: []byte{0xab, 1}},
		Variables: &Data{Place: pushed(48), Size: 1 << 20, Bytes: make([]byte, MaxData), Pointers: []Pointer{{16, 8, 24}}, Symbols: []Symbol{{"total", 32, 4}}},
		Printf:    &Printf{Place: Place{In: StorageBuffer, Set: 3}, Size: 64, Formats: []Format{{ID: 7, Text: "%d %f", Sizes: []uint32{4, 8}}, {ID: 1, Text: "plain"}}},
	}
}

func written(t *testing.T, r *Module) *spirv.Module {
	t.Helper()
	m := emptyKernels("none", "all")
	if err := r.Write(m); err != nil {
		t.Fatal(err)
	}
	return m
}

func validate(t *testing.T, m *spirv.Module) *spirv.Module {
	t.Helper()
	data, err := m.Encode()
	if err != nil {
		t.Fatal(err)
	}
	validator := exec.Command(tool(t, "spirv/bin/spirv-val"), "--target-env", "vulkan1.1", "-")
	validator.Stdin = strings.NewReader(string(data))
	if out, err := validator.CombinedOutput(); err != nil {
		t.Fatalf("%v: %.500s", err, out)
	}
	if m, err = spirv.Decode(data); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestWhatIsWrittenIsValidAndReadBack(t *testing.T) {
	m := validate(t, written(t, everything()))
	if got, err := Read(m); err != nil || !reflect.DeepEqual(got, everything()) {
		t.Errorf("got %.2000v, %v", got, err)
	}
	Strip(m)
	if got, err := Read(validate(t, m)); got != nil || err != nil || len(NeedsOf(m)) != 0 {
		t.Errorf("after Strip: %v, %v, and the needs %v", got, err, NeedsOf(m))
	}
}

// A round trip would not show a number or an order that is wrong both ways.
func TestInstructionsFollowTheGrammar(t *testing.T) {
	text, err := os.ReadFile(tool(t, "spirv-headers/include/spirv/unified1/extinst.nonsemantic.clspvreflection.grammar.json"))
	var grammar struct {
		Instructions []struct {
			Opname   string
			Operands []struct{ Name string }
		}
	}
	if err != nil || json.Unmarshal(text, &grammar) != nil {
		t.Fatal(err)
	}
	m := written(t, everything())
	x, lines := m.Index(), map[string]bool{}
	for _, in := range m.Funcs[1].After {
		if !strings.HasPrefix(x.Def(in.ID(0)).Text(0), clspvSet) {
			continue
		}
		row := grammar.Instructions[in.Operands[1]-1]
		line := row.Opname
		for i, id := range in.Operands[2:] {
			if n, isNumber := x.IntValue(spirv.ID(id)); isNumber {
				number, _ := json.Marshal(n)
				line += " " + row.Operands[min(i, len(row.Operands)-1)].Name + "=" + string(number)
			}
		}
		lines[line] = true
	}
	for want := range strings.Lines(`Kernel NumArguments=13 Flags=1
ArgumentInfo Address Qualifier=4509 Access Qualifier=4515 Type Qualifier=5
ArgumentInfo Address Qualifier=4507 Access Qualifier=4512 Type Qualifier=0
ArgumentStorageBuffer Ordinal=0 DescriptorSet=100 Binding=101
ArgumentUniform Ordinal=1 DescriptorSet=100 Binding=101
ArgumentPodStorageBuffer Ordinal=2 DescriptorSet=100 Binding=101 Offset=102 Size=103
ArgumentPodUniform Ordinal=3 DescriptorSet=100 Binding=101 Offset=102 Size=103
ArgumentPodPushConstant Ordinal=4 Offset=100 Size=101
ArgumentSampledImage Ordinal=5 DescriptorSet=100 Binding=101
ArgumentStorageImage Ordinal=6 DescriptorSet=100 Binding=101
ArgumentStorageTexelBuffer Ordinal=7 DescriptorSet=100 Binding=101
ArgumentUniformTexelBuffer Ordinal=8 DescriptorSet=100 Binding=101
ArgumentSampler Ordinal=9 DescriptorSet=100 Binding=101
ArgumentWorkgroup Ordinal=10 SpecId=100 ElemSize=101
ArgumentPointerPushConstant Ordinal=11 Offset=100 Size=101
ArgumentPointerUniform Ordinal=12 DescriptorSet=100 Binding=101 Offset=102 Size=103
ImageArgumentInfoChannelOrderPushConstant Ordinal=5 Offset=8 Size=4
ImageArgumentInfoChannelDataTypeUniform Ordinal=5 DescriptorSet=1 Binding=2 Offset=12 Size=4
NormalizedSamplerMaskPushConstant Ordinal=9 Offset=16 Size=4
PropertyRequiredWorkgroupSize X=2 Y=3 Z=4
SpecConstantWorkgroupSize X=0 Y=1 Z=2
SpecConstantGlobalOffset X=5 Y=6 Z=7
SpecConstantWorkDim Dim=8
SpecConstantSubgroupMaxSize Size=9
PushConstantGlobalSize Offset=32 Size=4
LiteralSampler DescriptorSet=1 Binding=2 Mask=19
ConstantDataStorageBuffer DescriptorSet=2 Binding=3
ProgramScopeVariablePointerRelocation ObjectOffset=24 PointerOffset=16 PointerSize=8
PrintfBufferStorageBuffer DescriptorSet=3 Binding=0 BufferSize=64
PrintfInfo PrintfID=7 ArgumentSizes=4 ArgumentSizes=8`) {
		if !lines[strings.TrimSpace(want)] {
			t.Errorf("the module lacks %s", want)
		}
	}
}

func TestDamageIsAnErrorAndNoCrash(t *testing.T) {
	r := everything()
	r.Variables.Bytes = r.Variables.Bytes[:8]
	whole, random, refused := written(t, r), rand.New(rand.NewPCG(1, 2)), 0
	for range 500 {
		m := whole.Clone()
		in := &m.Funcs[1].After[random.IntN(len(m.Funcs[1].After))]
		if at := 1 + random.IntN(len(in.Operands)-1); at > 1 && random.IntN(4) == 0 {
			in.Operands = in.Operands[:at]
		} else {
			in.Operands[at] = random.Uint32N(uint32(m.Bound))
		}
		if _, err := Read(m); err != nil {
			refused++
		}
	}
	if refused < 100 {
		t.Errorf("only %d were refused", refused)
	}
}

func TestNeedsAreThoseOfVulkansRegistry(t *testing.T) {
	text, err := os.ReadFile(tool(t, "vulkan/share/vulkan/registry/vk.xml"))
	var registry struct {
		Capabilities []struct {
			Name    string `xml:"name,attr"`
			Enables []struct {
				Attributes []xml.Attr `xml:",any,attr"`
			} `xml:"enable"`
		} `xml:"spirvcapabilities>spirvcapability"`
	}
	const start, end = "<spirvcapabilities", "</spirvcapabilities>"
	_, part, _ := strings.Cut(string(text), start)
	part, _, _ = strings.Cut(part, end)
	if err != nil || xml.Unmarshal([]byte("<registry>"+start+part+end+"</registry>"), &registry) != nil {
		t.Fatal(err)
	}
	enables := map[string][]string{}
	for _, c := range registry.Capabilities {
		for _, e := range c.Enables {
			for _, a := range e.Attributes {
				enables[c.Name] = append(enables[c.Name], strings.Split(a.Value, ",")...)
			}
		}
	}
	checked := 0
	for c := range spec.Capability(1 << 13) {
		if r := ofCapability(c); r.kind != "" {
			checked++
			if n := r.need(); !slices.Contains(enables[c.String()], n.Name) || n.Extension != "" && !slices.Contains(enables[c.String()], n.Extension) {
				t.Errorf("%v needs %+v, and the registry has %v", c, n, enables[c.String()])
			}
		}
	}
	// A name that the grammar spells otherwise would quietly need nothing.
	if checked != 59 {
		t.Errorf("%d capabilities have a need", checked)
	}
}

func TestPrintfsText(t *testing.T) {
	p := Printf{Formats: []Format{
		{ID: 0, Text: "%v2hhd %v3hlf %s %%\n", Sizes: []uint32{4, 16, 4}}, // as clspv has them
		{ID: 1, Text: "word"},
		{ID: 2, Text: "%ld %.1f %d", Sizes: []uint32{8, 8, 4}},
	}}
	f, half := math.Float32bits, math.Float64bits(0.5)
	words := []uint32{13, 0, 0x02ff, f(1), f(2), f(3), 0, 1, 2, 0, 1, uint32(half), uint32(half >> 32), math.MaxUint32, 99}
	buffer, _ := binary.Append(nil, binary.LittleEndian, words)
	const first = "-1,2 1.000000,2.000000,3.000000 word %\n"
	if text, lost := p.Text(buffer); text != first+"4294967296 0.5 -1" || lost {
		t.Errorf("got %q, %t", text, lost)
	}
	if text, lost := p.Text(buffer[:4*12]); text != first || !lost {
		t.Errorf("of a full buffer, got %q, %t", text, lost)
	}
}
