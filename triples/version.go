package triples

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// Version is a two-part version of SPIR-V, Vulkan or PTX. The zero value means
// that none was given.
type Version struct {
	Major, Minor int
}

// String returns "major.minor".
func (v Version) String() string {
	return strconv.Itoa(v.Major) + "." + strconv.Itoa(v.Minor)
}

// Compare returns -1, 0 or +1 as v is older than, equal to or newer than w.
func (v Version) Compare(w Version) int {
	return cmp.Or(cmp.Compare(v.Major, w.Major), cmp.Compare(v.Minor, w.Minor))
}

// MarshalText returns the version as String formats it.
func (v Version) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads "major.minor".
func (v *Version) UnmarshalText(text []byte) error {
	parsed, ok := parseVersion(string(text))
	if !ok {
		return fmt.Errorf("version %q is not of the form major.minor", text)
	}
	*v = parsed
	return nil
}

// parseVersion accepts only what String prints, so that no spelling is lost.
func parseVersion(s string) (Version, bool) {
	before, after, _ := strings.Cut(s, ".")
	major, errMajor := strconv.ParseUint(before, 10, 16)
	minor, errMinor := strconv.ParseUint(after, 10, 16)
	v := Version{int(major), int(minor)}
	if errMajor != nil || errMinor != nil || v.String() != s {
		return Version{}, false
	}
	return v, true
}
