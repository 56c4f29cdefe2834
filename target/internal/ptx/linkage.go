package ptx

// weakenKernels gives [Needs.WeakKernels] their linkage back, in declarations too.
func (m *module) weakenKernels() {
	if m.WeakKernels == nil {
		return
	}
	isWeak := map[string]bool{}
	for _, name := range m.WeakKernels {
		isWeak[name] = true
	}
	const visible = ".visible"
	e, s := editor{text: m.text}, m.scanner()
	for s.Token() != nil {
		if start := s.Start; m.text[start:s.Pos] == visible && string(s.Token()) == ".entry" && isWeak[string(s.Token())] {
			e.replace(start, start+len(visible), ".weak")
		}
	}
	m.text = e.String()
}
