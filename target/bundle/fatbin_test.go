package bundle

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/triples"
)

func TestFatbinMatchesNVIDIAs(t *testing.T) {
	f, tools := newFolder(t), filepath.Join(os.Getenv("TRICC_TEST_TOOLS"), "cuda/bin")+"/"
	var images []Image
	var options []string
	for _, number := range []string{"80", "90a", "100f", "120"} {
		// Fatbinary would take out a first line, comments and indentation.
		ptx := []byte("\n.version 8.8\n.target sm_" + number + "\n.address_size 64\n.visible .entry k()\n{\n" + strings.Repeat("membar.gl;\n", 9) + "ret;\n}\n")
		f.run(tools+"ptxas", "-arch=sm_"+number, f.put(number+".ptx", ptx), "-o", "out")
		image := Image{Triple: triples.Triple{Arch: triples.NVPTX64, Vendor: triples.NVIDIA, OS: triples.CUDA}, Processor: "sm_" + number}
		cubin, text := image, image
		cubin.Format, cubin.Data, text.Format, text.Data = target.Cubin, f.output(), target.PTX, ptx
		images = append(images, cubin, text)
		options = append(options, "--image3=kind=elf,sm="+number+",file="+f.put(number+".cubin", cubin.Data), "--image3=kind=ptx,sm="+number+",file="+number+".ptx")
	}
	theirs := func(more ...string) []byte {
		f.run(tools+"fatbinary", append(append(more, "--create=out", "-64"), options...)...)
		return f.output()
	}

	for _, more := range [][]string{{"--compress=false"}, {"--ident=k.cu"}, {"--compress-all"}, {"--compress-all", "--compress-mode=size"}} {
		data := theirs(more...)
		got, err := Read(append(bytes.Clone(data), data...))
		if diff := cmp.Diff(append(images[:len(images):len(images)], images...), got); err != nil || diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", more, err, diff)
		}
		for at := range fatbinHeaderSize + fatEntrySize {
			if _, err := Read(data[:at]); err == nil {
				t.Errorf("%s: the first %d bytes were taken for all", more, at)
			}
			damaged := bytes.Clone(data)
			damaged[at] ^= 0xff
			_, _ = Read(damaged) // which must neither crash nor fill memory
		}
	}

	for ptxas, option := range map[string]string{"": "--compress-mode=none", "-O0 -v": "--cmdline=-O0 -v"} {
		for i := range images {
			images[i].PtxasOptions = ptxas
		}
		if want, got := theirs("--compress=false", option), write(t, Fatbin, images); !bytes.Equal(want, got) {
			t.Errorf("with %q (-fatbinary +tricc):\n%s", ptxas, cmp.Diff(want, got))
		}
	}
}
