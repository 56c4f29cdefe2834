package stamp

import (
	"testing"
	"time"
)

const second = int64(time.Second)

func TestWholeSecondsAreTrustedLater(t *testing.T) {
	fine, coarse := Stamp{Changed: 9*second + 1}, Stamp{Changed: 9 * second}
	if !fine.Precedes(10*second) || coarse.Precedes(10*second) || !coarse.Precedes(12*second) {
		t.Error("a stamp in whole seconds, and only such a one, must be two seconds old")
	}
}

func TestWhichStampsCanBeTrusted(t *testing.T) {
	const local, foreign = "/dev/shm", "/proc"
	for _, c := range []struct {
		path              string
		modified, changed int64
		want              bool
	}{
		{local, second, second, true}, {local, second, Clock(), false},
		{foreign, second, second, false}, {foreign, second, 2 * second, true}, {foreign, 2 * second, second, false},
	} {
		if got := (Stamp{Kind: Regular, Modified: c.modified, Changed: c.changed}).IsTrusted(c.path); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}
