package args

import "strings"

// SplitList parts a value at its commas, as nvcc does. A backslash protects one, and so do double quotes, which stay.
func SplitList(value string) (items []string) {
	var item []byte
	isQuoted := false
	for i := 0; i < len(value); i++ {
		switch c := value[i]; {
		case c == '\\' && i+1 < len(value) && strings.IndexByte(`,"\`, value[i+1]) >= 0:
			i++
			item = append(item, value[i])
		case c == ',' && !isQuoted:
			if len(item) > 0 {
				items, item = append(items, string(item)), item[:0]
			}
		default:
			item, isQuoted = append(item, c), isQuoted != (c == '"')
		}
	}
	if len(item) > 0 {
		items = append(items, string(item))
	}
	return items
}

// withOptionsFiles spells each file after nvcc's --options-file as a response file, unless the option is on its way to a tool.
func withOptionsFiles(words []string) []string {
	spelled := make([]string, 0, len(words))
	for i := 0; i < len(words); i++ {
		name, files, isJoined := strings.Cut(words[i], "=")
		isForTool := i > 0 && (strings.HasPrefix(words[i-1], "-X") && !strings.Contains(words[i-1], "=") || words[i-1] == "--ptxas-options")
		if name != "--options-file" && name != "-optf" || isForTool || !isJoined && i+1 == len(words) {
			spelled = append(spelled, words[i])
			continue
		}
		if !isJoined {
			i++
			files = words[i]
		}
		for _, file := range SplitList(files) {
			spelled = append(spelled, "@"+file)
		}
	}
	return spelled
}
