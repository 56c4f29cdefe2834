package shader

// WorkGroupSizeIDs returns those of the specialisation constants for the work-group size.
func (p *Program) WorkGroupSizeIDs() [3]uint32 { return [3]uint32{0, 1, 2} }

// GlobalOffsetIDs returns those for the global offset.
func (p *Program) GlobalOffsetIDs() [3]uint32 { return [3]uint32{1000, 1001, 1002} }

// WorkDimID returns that for the number of dimensions.
func (p *Program) WorkDimID() uint32 { return 1003 }
