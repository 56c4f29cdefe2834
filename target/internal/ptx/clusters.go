package ptx

import "strings"

// A Cluster says that a kernel is launched in clusters of blocks.
type Cluster struct {
	Kernel string `json:"kernel"`
	// Sizes are as in "2,1,1", or "" if the launch chooses them.
	Sizes string `json:"sizes,omitempty"`
}

// stateClusters puts the directives before the body of each such kernel.
func (m *module) stateClusters() {
	if m.Clusters == nil {
		return
	}
	directives := map[string]string{}
	for _, c := range m.Clusters {
		directives[c.Kernel] = ".explicitcluster\n"
		if c.Sizes != "" {
			directives[c.Kernel] += ".reqnctapercluster " + strings.ReplaceAll(c.Sizes, ",", ", ") + "\n"
		}
	}
	var pending string
	m.replaceTokens(func(previous, token string) string {
		switch {
		case previous == ".entry":
			pending = directives[token]
		case token == ";": // of a declaration
			pending = ""
		case token == "{":
			token, pending = pending+token, ""
		}
		return token
	})
}
