package pass

import (
	"fmt"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/numeric"
)

// checkConversions refuses the overloads of convert_* that LLVM's SPIR-V back end gets wrong.
// Many such modules still validate.
func (m module) checkConversions() error {
	if !m.ForSPIRVBackEnd {
		return nil
	}
	for _, fn := range m.declarations() {
		if c, ok := builtins.Recognize(fn.Name); ok && c.Form == builtins.Conversion && comesOutWrong(c) {
			return fmt.Errorf("%s calls %s, which LLVM's SPIR-V back end translates wrongly; use a cast, or --spirv-route=translator", m.user(fn), builtins.SourceName(fn.Name))
		}
	}
	return nil
}

// comesOutWrong describes the back end. Between integers, it takes the source to have the opposite
// of the result's signedness. It also writes an instruction where none is needed, and a rounding
// mode where none can apply, both of which are invalid.
func comesOutWrong(c builtins.Overload) bool {
	from, to := c.Types[0].Base, c.To
	sameSignedness := from.IsSigned() == (to.Kind == numeric.Signed)
	switch {
	case from.IsFloat() || to.Kind == numeric.Float:
		return from.IsFloat() && to.Kind == numeric.Float && from.Bits() == to.Bits
	case c.Rounding != "":
		return true
	case c.Saturate:
		return sameSignedness
	}
	return from.Bits() == to.Bits || from.Bits() < to.Bits && sameSignedness
}
