package backend

import (
	"github.com/tricc/tricc/driver/internal/language"
	"github.com/tricc/tricc/driver/internal/pipeline"
	"github.com/tricc/tricc/target"
)

var spir = Family{
	Accepts: []language.Code{language.LLVM},
	Object:  target.Bitcode, Assembly: target.IR,
	Configure: func(*Backend) pipeline.ClangFlags { return pipeline.ClangFlags{} },
	Lower:     lowerSPIR,
}

func lowerSPIR(b *Backend, m Module) string {
	m = b.withLibraries(b.prepare(m, b.prepareOptions(m)))
	code := b.RunOptimiser(m, m.To)
	b.verify(m, code, m.To)
	return code
}
