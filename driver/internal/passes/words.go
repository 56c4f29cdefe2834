package passes

import (
	"encoding/binary"
	"fmt"
	"os"
)

// ListWords writes SPIR-V as numbers for an #include, as glslc's -mfmt= does.
type ListWords struct {
	Braces bool `json:"braces,omitempty"`
}

func (l *ListWords) run(job files) error {
	const perLine = 4
	module, err := os.ReadFile(job.inputs[0])
	var text []byte
	for i := range len(module) / 4 {
		if i > 0 {
			text = append(text, ',')
		}
		if i > 0 && i%perLine == 0 {
			text = append(text, '\n')
		}
		text = fmt.Appendf(text, "0x%08x", binary.LittleEndian.Uint32(module[4*i:]))
	}
	if l.Braces {
		text = fmt.Appendf(nil, "{%s}", text)
	}
	return job.write(append(text, '\n'), err)
}
