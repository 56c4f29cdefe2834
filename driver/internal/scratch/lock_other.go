//go:build !unix

package scratch

import "os"

// Without locks, nothing is known to be abandoned.

func hold(string) (*os.File, error) { return nil, nil }
func removeAbandoned(string)        {}
