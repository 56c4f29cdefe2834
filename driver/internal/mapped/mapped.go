// Package mapped lends a file's contents without copying them. Fresh memory costs a short process more than most of what it does with it.
package mapped

import "os"

// File opens a file for [Lend].
func File(path string, use func(data []byte) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return Lend(file, info.Size(), use)
}
