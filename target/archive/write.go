package archive

import "fmt"

// Write returns an archive in BSD's format, in which a member may have any name. It has no symbol table.
func Write(members []Member) []byte {
	const align = 8
	data := []byte(magic)
	for _, m := range members {
		// The name follows the header, and NULs after it align the contents.
		name := append([]byte(m.Name), make([]byte, -(len(data)+headerSize+len(m.Name))&(align-1))...)
		data = fmt.Appendf(data, "#1/%-13d%-12d%-6d%-6d%-8o%-10d%s", len(name), 0, 0, 0, 0o644, len(name)+len(m.Data), headerMark)
		data = append(append(data, name...), m.Data...)
		if len(data)%2 != 0 {
			data = append(data, '\n')
		}
	}
	return data
}
