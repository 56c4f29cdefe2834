package emulator

// Processors lists those whose code the emulator takes. The first is the one to build for by default.
func Processors() []string { return []string{"gfx942", "gfx90a", "gfx940"} }
