package bundle

import (
	"bytes"
	"compress/zlib"
	"crypto/md5"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/triples"
)

const mixed = "spirv64 gfx90a:sramecc-:xnack+ gfx11-generic sm_80 sm_90a.cubin spirv32v1.2 spir64 spirv64-unknown-vulkan1.3-compute"

// mixedIDs are in the forms that clang's driver gives to the bundler.
var mixedIDs = [...]string{
	"hip-spirv64----generic",
	"hipv4-amdgcn-amd-amdhsa--gfx90a:sramecc-:xnack+",
	"hipv4-amdgcn-amd-amdhsa--gfx11-generic",
	"openmp-nvptx64-nvidia-cuda--sm_80",
	"openmp-nvptx64-nvidia-cuda--sm_90a",
	"hip-spirv32v1.2-unknown-unknown--",
	"hip-spir64-unknown-unknown--",
	"hip-spirv64-unknown-vulkan1.3-compute-",
}

func (f folder) bundle(ids []string, all []Image, options ...string) []byte {
	f.Helper()
	options = append(options, "-type=o", "-output=out", "-targets=host-x86_64-unknown-linux-gnu,"+strings.Join(ids, ","), "-input="+f.put("host", nil))
	for i, image := range all {
		options = append(options, "-input="+f.put(fmt.Sprint(i), image.Data))
	}
	f.run(bundler, options...)
	return f.output()
}

func TestReadsWhatTheBundlerWrites(t *testing.T) {
	for _, option := range []string{"-bundle-align=1", "-bundle-align=4096", "-compress"} {
		wantImages(t, newFolder(t).bundle(mixedIDs[:], images(mixed), option), images(mixed))
	}
	t.Setenv("COMPRESSED_BUNDLE_FORMAT_VERSION", "2")
	data := newFolder(t).bundle(mixedIDs[:], images(mixed), "-compress")
	if !startsWith(data, "CCOB\x02") {
		t.Fatalf("the bundler wrote %q, not version 2", data[:8])
	}
	wantImages(t, data, images(mixed))
}

func TestBundlerReadsWhatIsWritten(t *testing.T) {
	f, all := newFolder(t), images(mixed)
	input := "-input=" + f.put("k.bundle", write(t, Bundle, all))
	listed := strings.Fields(f.run(bundler, "-type=o", "-list", input))
	for _, image := range all {
		id := entryID(image)
		if !slices.Contains(listed, id) {
			t.Errorf("the bundler lists %q, without %s", listed, id)
		}
		f.run(bundler, "-type=o", "-unbundle", input, "-targets="+id, "-output=out")
		if got := f.output(); !bytes.Equal(got, image.Data) {
			t.Errorf("for %s the bundler found %q", id, got)
		}
	}
}

// HIP's loader is known to take what clang makes for it.
func TestBundleForHIPIsClangs(t *testing.T) {
	all := images(mixed)[1:3]
	if want := newFolder(t).bundle(mixedIDs[1:3], all, "-bundle-align=4096"); !bytes.Equal(write(t, Bundle, all), want) {
		t.Error("the bytes differ from the bundler's")
	}
}

func TestEntryIDsOfOtherTools(t *testing.T) {
	for id, want := range map[string]string{
		"hip-amdgcn-amd-amdhsa-gfx906":             "amdgcn-amd-amdhsa gfx906",
		"hip-amdgcn-amd-amdhsa-gfx906:xnack-":      "amdgcn-amd-amdhsa gfx906:xnack-",
		"hcc-amdgcn-amd-amdhsa--gfx803":            "amdgcn-amd-amdhsa gfx803",
		"openmp-nvptx64-nvidia-cuda-sm_70":         "nvptx64-nvidia-cuda sm_70",
		"openmp-nvptx64-nvidia-cuda-unknown-sm_70": "nvptx64-nvidia-cuda sm_70",
		"hipv4-spirv64-amd-amdhsa--amdgcnspirv":    "spirv64-amd-amdhsa amdgcnspirv",
		"sycl-spir64":                              "spir64-unknown-unknown ",
		"host-x86_64-unknown-linux-gnu":            "x86_64-unknown-linux-gnu ",
	} {
		triple, processor := splitID(id)
		if image := newImage(triple, processor, nil); image.Triple.String()+" "+image.Processor != want {
			t.Errorf("%s gives %s and %q, want %q", id, image.Triple, image.Processor, want)
		}
	}
}

func TestReadsWhatLLVMWrites(t *testing.T) {
	f, all := newFolder(t), images(mixed)
	args := []string{"-o", "out"}
	for i, image := range all {
		arg := fmt.Sprintf("--image=file=%s,kind=openmp,note=more,triple=%s", f.put(fmt.Sprint(i), image.Data), image.Triple)
		if image.Processor != "" {
			arg += ",arch=" + image.Processor
		}
		args = append(args, arg)
	}
	f.run(packager, args...)
	wantImages(t, f.output(), all)
}

func TestLLVMReadsWhatIsWritten(t *testing.T) {
	f, all := newFolder(t), images(mixed)
	input := f.put("k.offload", write(t, Offload, all))
	for _, image := range all {
		arg := "--image=file=out,triple=" + image.Triple.String()
		if image.Processor != "" {
			arg += ",arch=" + image.Processor
		}
		f.run(packager, input, arg)
		if got := f.output(); !bytes.Equal(got, image.Data) {
			t.Errorf("for %s LLVM found %q", image.Name(), got)
		}
	}
	dump := strings.Join(strings.Fields(f.run("llvm-objdump-22", "--offloading", input)), " ")
	for _, want := range []string{
		"arch generic triple spirv64-unknown-unknown producer none",
		"kind elf arch gfx90a:sramecc-:xnack+ triple amdgcn-amd-amdhsa producer hip",
		"kind ptx arch sm_80 triple nvptx64-nvidia-cuda producer cuda",
		"kind cubin arch sm_90a ",
		"kind llvm ir arch generic triple spir64-",
	} {
		if !strings.Contains(dump, want) {
			t.Errorf("llvm-objdump does not say %q:\n%s", want, dump)
		}
	}
}

// offloadVersion2 has two images and an entry with none. No released tool writes this version.
func offloadVersion2() ([]byte, []Image) {
	all := images("sm_80 sm_90")
	const pairs, text = 32 + 3*40, 32 + 3*40 + 3*24
	words := "triple\x00arch\x00nvptx64-nvidia-cudasm_80sm_90" // values have sizes, and need no NUL
	first, size := text+len(words), len(all[0].Data)
	data := appendU64([]byte(offloadMagic+"\x02\x00\x00\x00"), first+2*size, 32, 3)
	data = appendU64(data, 0, pairs, 2, first, size, 1<<32, pairs, 0, 0, 0, 0, pairs+24, 2, first+size, size)
	data = appendU64(data, text+7, text+31, 5, text, text+12, 19, text+7, text+36, 5)
	return slices.Concat(data, []byte(words), all[0].Data, all[1].Data), all
}

// compress makes version 1 with zlib, which old releases wrote.
func compress(plain []byte) []byte {
	sum := md5.Sum(plain)
	out := bytes.NewBuffer(append(binary.LittleEndian.AppendUint32([]byte("CCOB\x01\x00\x00\x00"), uint32(len(plain))), sum[:8]...))
	w := zlib.NewWriter(out)
	_, _ = w.Write(plain) // a buffer does not fail
	w.Close()
	return out.Bytes()
}

func TestOtherVersions(t *testing.T) {
	data, all := offloadVersion2()
	wantImages(t, data, all)
	wantImages(t, compress(write(t, Bundle, all)), all)
}

func TestContainersInARow(t *testing.T) {
	first := pad(write(t, Bundle, images("gfx90a")), 4096)
	second := newFolder(t).bundle(mixedIDs[:1], images("spirv64"), "-compress")
	data := slices.Concat(first, second, []byte{0}, write(t, Offload, images("sm_80 sm_80.cubin")), make([]byte, 9))
	wantImages(t, data, images("gfx90a spirv64 sm_80 sm_80.cubin"))
}

func TestReadRefuses(t *testing.T) {
	plain, offload := write(t, Bundle, images("gfx90a")), write(t, Offload, images("gfx90a"))
	change := func(data []byte, at int, to string) []byte {
		return slices.Concat(data[:at], []byte(to), data[at+len(to):])
	}
	for want, data := range map[string][]byte{
		ErrFormat.Error():                  []byte("kernel void k() {}"),
		"bundle is cut short":              plain[:len(plain)-1],
		"binary is cut short":              offload[:len(offload)-1],
		"at byte 176: what follows":        slices.Concat(offload, []byte("more")),
		"offload binary has version 3":     change(offload, 4, "\x03"),
		"compressed bundle has version 4":  change(compress(plain), 4, "\x04"),
		"compressed by method 2":           change(compress(plain), 6, "\x02"),
		"claims to hold 4294967295 bytes":  change(compress(plain), 8, "\xff\xff\xff\xff"),
		"checksum is wrong":                change(compress(plain), 12, "12345678"),
		"data is no binary offload bundle": compress(compress(plain)),
	} {
		_, err := Read(data)
		wantError(t, err, want)
	}
}

func TestLargeZstdWindow(t *testing.T) {
	noise := make([]byte, 1<<16)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // it does not fail
	far := image("gfx90a")
	far.Data = slices.Concat(noise, make([]byte, 9<<20), noise)
	data := newFolder(t).bundle([]string{entryID(far)}, []Image{far}, "-compress")
	if len(data) > len(noise)*3/2 {
		t.Fatalf("the bundle has %d bytes, and so does not refer back", len(data))
	}
	c, err := Read(data)
	if err != nil || !bytes.Equal(c[0].Data, far.Data) {
		t.Errorf("the image differs, or %v", err)
	}
}

func TestZstdExpandsNoFurtherThanClaimed(t *testing.T) {
	const header, frame = "CCOB\x01\x00\x01\x00\x00\x10\x00\x00checksum", "\x28\xb5\x2f\xfd\x00"
	const repeat128KiB = "\x02\x00\x10x"
	for want, window := range map[string]string{"checksum is wrong": "\x50", "window size exceeded": "\x90"} { // 1 and 256 MiB
		_, err := Read([]byte(header + frame + window + strings.Repeat(repeat128KiB, 1<<20)))
		wantError(t, err, want)
	}
}

func TestWriteRefuses(t *testing.T) {
	for _, c := range []struct {
		container Container
		images    []Image
		want      string
	}{
		{Bundle, nil, "at least one image"},
		{"zip", images("sm_80"), `unknown container "zip"`},
		{Bundle, images("gfx90a sm_80 gfx90a"), "two images for gfx90a"},
		{Offload, images("spirv64 spirv64"), "two images for spirv64"},
		{Bundle, images("sm_80 sm_80.cubin"), "both PTX and cubin for sm_80"},
		{Bundle, images("gfx90a:xnack+ gfx90a:sramecc+:xnack-"), "set sramecc in both"},
		{Bundle, images("gfx90a gfx90a:xnack-"), "set xnack in both"},
		{Offload, images("sm_80\x00"), "cannot name"},
		{Offload, []Image{{Data: []byte("x")}}, "no triple"},
		{Offload, []Image{{Triple: triples.Triple{Arch: triples.SPIRV64}}}, "spirv64 is empty"},
	} {
		_, err := Write(c.container, c.images)
		wantError(t, err, c.want)
	}
	all := images("gfx90a:xnack+ gfx90a:xnack- gfx908")
	wantImages(t, write(t, Bundle, all), all)
}

func TestUnlinkedAndUnknownImagesAreNotSelected(t *testing.T) {
	all := images("gfx90a spirv64")
	all[0].Data[16], all[0].Format = 1, target.Object
	all[1].Data, all[1].Format = []byte("text"), ""
	wantImages(t, write(t, Bundle, all), all)
	if got := Select(all, "gfx90a"); got != None {
		t.Errorf("selected image %d", got)
	}
}

// TestDamage cuts each container at every length, and puts telling numbers at every place.
func TestDamage(t *testing.T) {
	f, ids, all := newFolder(t), mixedIDs[:4], images(mixed)[:4]
	plain := f.bundle(ids, all)
	version2, _ := offloadVersion2()
	for i, whole := range [][]byte{plain, f.bundle(ids, all, "-compress"), compress(plain), write(t, Offload, all[1:2]), version2} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		tries := 0
		read := func(data []byte) error {
			tries++
			got, err := Read(data)
			Select(got, "sm_86")
			return err
		}
		for at := range whole {
			const zlibTrailer = 5 // the bundle's own checksum makes it redundant
			if read(whole[:at:at]) == nil && (i != 2 || at < len(whole)-zlibTrailer) {
				t.Errorf("container %d is read when cut to %d of %d bytes", i, at, len(whole))
			}
			for _, patch := range []string{"\x00", "\xff", "-", "\xff\xff\xff\x7f", "\x00\x00\x00\x00\x00\x00\x00\x00", "\xf8\xff\xff\xff\xff\xff\xff\xff"} {
				data := slices.Clone(whole)
				copy(data[at:], patch)
				_ = read(data) // either answer will do
			}
		}
		runtime.ReadMemStats(&after)
		if each := (after.TotalAlloc - before.TotalAlloc) / uint64(tries); each > 200<<10 {
			t.Errorf("container %d: a read allocates %d bytes on average", i, each)
		}
	}
}
