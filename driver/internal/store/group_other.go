//go:build !unix

package store

import "io/fs"

func hasOtherGroup(fs.FileInfo) bool { return false }

func isOwn(fs.FileInfo) bool { return false }
