package backend

import (
	"github.com/tricc/tricc/driver/internal/language"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/triples"
)

var spir = Family{
	Accepts: []language.Code{language.LLVM},
	Object:  target.Bitcode, Assembly: target.IR,
	Compatible: isPortable,
	Configure:  func(*Backend) pipeline.ClangFlags { return pipeline.ClangFlags{} },
	Lower:      lowerSPIR,
}

func lowerSPIR(b *Backend, m Module) string {
	m = b.withLibraries(b.prepare(m, b.prepareOptions(m)))
	code := b.RunOptimiser(m, m.To)
	b.verify(m, code, m.To)
	return code
}

// isPortable takes the IR of SPIR and of SPIR-V alike.
func isPortable(own target.Target, theirs triples.Triple) bool {
	other, err := target.Resolve(target.Query{Triple: theirs})
	return err == nil && (other.Family == target.SPIR || other.Family == target.SPIRV) && other.PointerBits == own.PointerBits
}
