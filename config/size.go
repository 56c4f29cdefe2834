package config

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A Size is a number of bytes, written with a unit: "500 MB", "1.5GiB" or "2G".
type Size int64

const defaultMaxSize Size = 2e9

var sizeUnits = [...]struct {
	name  string
	bytes float64
}{
	{"TB", 1e12}, {"GB", 1e9}, {"MB", 1e6}, {"kB", 1e3}, {"B", 1},
	{"TiB", 1 << 40}, {"GiB", 1 << 30}, {"MiB", 1 << 20}, {"KiB", 1 << 10},
}

// UnmarshalText takes no number without a unit but 0, as other caches differ on what that means.
func (s *Size) UnmarshalText(text []byte) error {
	unit := strings.TrimLeft(string(text), "0123456789.")
	number, err := strconv.ParseFloat(string(text[:len(text)-len(unit)]), 64)
	unit = strings.TrimSpace(unit)
	for _, u := range sizeUnits {
		named := strings.EqualFold(unit, u.name) || strings.EqualFold(unit+"B", u.name) && (unit != "" || number == 0)
		if bytes := math.Ceil(number * u.bytes); err == nil && named && bytes < math.MaxInt64 {
			*s = Size(bytes)
			return nil
		}
	}
	return fmt.Errorf(`%q is not a size; write one such as "500 MB" or "2 GiB", or "0" for no limit`, text)
}

// String rounds to a tenth of the largest decimal unit that fits.
func (s Size) String() string {
	for _, u := range sizeUnits {
		if float64(s) >= u.bytes {
			return strconv.FormatFloat(math.Round(float64(s)/u.bytes*10)/10, 'f', -1, 64) + " " + u.name
		}
	}
	return "0"
}
