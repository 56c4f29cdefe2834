//go:build !linux

package remoteexec

func canConfine() bool { return false }

func confine(_ permissions, work func()) error {
	work()
	return nil
}
