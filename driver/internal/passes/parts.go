package passes

import (
	"encoding/json"

	"github.com/tricc/tricc/target/archive"
	"github.com/tricc/tricc/target/transform"
)

// archiveOfParts is empty for a module that stays whole.
func archiveOfParts(parts []transform.Part) []byte {
	if parts == nil {
		return nil
	}
	var members []archive.Member
	for _, part := range parts {
		summary, _ := json.Marshal(part.Summary) // which is plain data
		members = append(members, archive.Member{Name: "module", Data: asBytes(part.Text)}, archive.Member{Name: "summary", Data: summary})
	}
	return archive.Write(members)
}
