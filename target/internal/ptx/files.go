package ptx

// FixFileTimes gives a fixed time to each source that a .file directive names without one.
func FixFileTimes(text string) string {
	e, s := editor{text: text}, scannerOf(text)
	for token := s.Token(); token != nil; token = s.Token() {
		if string(token) != ".file" {
			continue
		}
		s.Token() // its number
		if s.SkipStrings() && !s.At(',') {
			e.replace(s.Pos, s.Pos, ", 1, 0") // ptxas takes the time 0 for none
		}
	}
	return e.String()
}
