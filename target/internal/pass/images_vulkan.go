package pass

import "github.com/tricc/tricc/target/internal/shader/images"

func (m module) lowerImages() error { return images.Lower(m.Module, m.Target.OfIR()) }

func (m module) bindImages() error { return images.Bind(m.Module, m.program, m.Target) }
