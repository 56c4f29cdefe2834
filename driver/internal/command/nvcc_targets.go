package command

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/driver/internal/xslices"
	"github.com/tricc/tricc/target"
)

// nvcc compiles a source to the PTX of a virtual processor, and assembles that for real ones.
const virtualPrefix, realPrefix = "compute_", "sm_"

// An image is the PTX for a processor, or what is assembled of it for another. Both have tricc's names.
type image struct{ compiled, assembled string }

// String is its entry in --offload-arch=.
func (i image) String() string {
	switch i.assembled {
	case "":
		return i.compiled
	case i.compiled:
		return i.compiled + target.Cubin.Extension()
	}
	return i.compiled + "." + i.assembled + target.Cubin.Extension()
}

// processorSets are the values of -arch that stand for several cubins, as CUDA 12.9 has them, with one PTX.
var processorSets = [...]struct{ name, cubins, ptx string }{
	{"all", "50 52 53 60 61 62 70 72 75 80 86 87 89 90 100 101 103 120 121", "120"},
	{"all-major", "50 60 70 80 90 100 120", "120"},
}

// codeList takes a list in any of the ways in which Makefiles and CMake protect its commas.
func codeList(value string) []string {
	return strings.FieldsFunc(value, func(c rune) bool { return strings.ContainsRune(`,[]"'\ `, c) })
}

func (t *translation) generateCode(value string) {
	var arch, key string
	var codes []string
	isWellFormed := true
	for _, item := range codeList(strings.ReplaceAll(value, "=", "=,")) {
		switch {
		case strings.HasSuffix(item, "="):
			key = item
		case key == "arch=" && arch == "":
			arch = item
		case key == "code=":
			codes = append(codes, item)
		default:
			isWellFormed = false
		}
	}
	if !isWellFormed || arch == "" || codes == nil {
		t.fail("%s takes a virtual processor and the code to make for it, as in arch=compute_80,code=sm_80 or arch=compute_80,code=[sm_86,compute_80], not %q", t.name(), value)
		return
	}
	t.nvcc.images = append(t.nvcc.images, t.imagesOf(arch, codes)...)
}

// processor returns tricc's name for one of nvcc's, and its number.
func (t *translation) processor(name string) (own string, number int) {
	if strings.HasPrefix(name, "lto_") {
		t.fail("code for %s %s", name, nvidiasIR)
	}
	own = strings.Replace(name, virtualPrefix, realPrefix, 1)
	if _, err := target.TripleFor(own); err != nil || !strings.HasPrefix(own, realPrefix) {
		t.check(err)
		t.fail("%s is none of NVIDIA's processors; name it with -mcpu= or --offload-arch=", name)
	}
	return own, target.Processor{Name: own}.Capability()
}

func (t *translation) imagesOf(arch string, codes []string) (images []image) {
	compiled, oldest := t.processor(arch)
	for _, code := range codes {
		switch processor, number := t.processor(code); {
		case number < oldest:
			t.fail("code for %s cannot be made of the PTX for %s, which is a later processor", code, arch)
		case strings.HasPrefix(code, realPrefix):
			images = append(images, image{compiled, processor})
		case processor != compiled:
			t.fail("the PTX for %s cannot be made of that for %s; use -gencode arch=%[1]s,code=%[1]s", code, arch)
		default:
			images = append(images, image{compiled: compiled})
		}
	}
	return images
}

// archImages returns what -arch and -code ask for.
func (t *translation) archImages(isFat bool) (images []image) {
	arch, codes := t.nvcc.arch, t.nvcc.codes
	switch {
	case arch == "" && codes != nil:
		t.fail("-code needs a virtual processor from -arch, as in -arch=compute_80 -code=sm_86")
		return nil
	case arch == "":
		return nil
	case arch == target.Native && codes == nil:
		return []image{{arch, arch}}
	case codes != nil:
		return t.imagesOf(arch, codes)
	}
	for _, set := range processorSets {
		if set.name == arch {
			for number := range strings.FieldsSeq(set.cubins) {
				images = append(images, image{realPrefix + number, realPrefix + number})
			}
			return append(images, image{compiled: realPrefix + set.ptx})
		}
	}
	images = t.imagesOf(arch, []string{arch})
	if processor, number := t.processor(arch); isFat && processor == arch {
		// The PTX for a processor with a suffix loads on no later one.
		images = append(images, image{compiled: processor}, image{compiled: realPrefix + strconv.Itoa(number)})
	}
	return images
}

// nvccTargets returns the options that name the targets. Without a mode, the output's name stands for one.
func (t *translation) nvccTargets() []string {
	output, _ := t.last("-o")
	artifact, _ := t.last("--artifact=")
	kind := cmp.Or(artifact, strings.TrimPrefix(filepath.Ext(output), "."))
	images := slices.Concat(t.archImages(kind == Fatbin), t.nvcc.images)
	if t.nvcc.arch == "" && t.nvcc.images == nil || t.err != nil {
		return nil
	}

	var all, compiled, assembled []string
	var numbers []int
	for _, i := range images {
		all, compiled = appendNew(all, i.String()), appendNew(compiled, i.compiled)
		numbers = append(numbers, target.Processor{Name: i.compiled}.Capability()*10)
		if i.assembled != "" {
			assembled = appendNew(assembled, i.String())
		}
	}
	switch {
	case t.has("-E", "-M", "-MM"):
		all = compiled[:1]
	case kind == Fatbin:
	case kind == "cubin" && assembled == nil:
		t.fail("a cubin is for a real processor, and %s names only a virtual one; use -arch=%s", strings.Replace(compiled[0], realPrefix, virtualPrefix, 1), compiled[0])
	case kind == "cubin":
		all = assembled
	default:
		all = compiled
	}
	if len(all) > 1 && (kind == "ptx" || kind == "cubin") {
		t.fail("-%s makes one file, and the options name several processors: %s; name one, or use -fatbin", kind, strings.Join(all, ", "))
	}
	words := []string{"--no-offload-arch=all", "--offload-arch=" + strings.Join(all, ",")}
	// CUB and Thrust put this list into the names of kernels, which must be the same in each image.
	slices.Sort(numbers)
	if numbers = slices.Compact(numbers); len(numbers) > 1 && numbers[0] != 0 {
		words = append(words, "-U__CUDA_ARCH_LIST__", "-D__CUDA_ARCH_LIST__="+strings.Join(xslices.Map(numbers, strconv.Itoa), ","))
	}
	return words
}

func appendNew(list []string, word string) []string {
	if slices.Contains(list, word) {
		return list
	}
	return append(list, word)
}
