//go:build !unix

package mapped

import (
	"io"
	"os"
)

// Lend passes an open file's contents to a function.
func Lend(file *os.File, _ int64, use func(data []byte) error) error {
	data, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	return use(data)
}
