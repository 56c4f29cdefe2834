package distcc

import (
	"slices"
	"testing"
)

func TestParseHost(t *testing.T) {
	for entry, want := range map[string]string{
		"build1":          "build1:3632/4,lzo",
		"localhost/2":     "localhost:3632/2,lzo",
		"10.0.0.1:4000/8": "10.0.0.1:4000/8,lzo",
		"[::1]":           "[::1]:3632/4,lzo",
		"[::1]:7/1":       "[::1]:7/1,lzo",
		"a/8,cpp,lzo":     "a:3632/8,lzo",
		"lzo:3632":        "lzo:3632/4,lzo",
		// These are refused. Some would have distcc run ssh, or look for workers on the network.
		"": "", "me@host": "", "@host": "", "+zeroconf": "", "--randomize": "", "a b": "",
		"lzo": "", "CPP": "", "auth=a": "", "a,auth": "", "a,LZO": "", "a,b": "", "a,": "",
		"a:0": "", "a:70000": "", "a/0": "", "a/-1": "", "a/": "", "::1": "", "[::1": "", "[a]": "", "a/4:3632": "",
	} {
		if host, err := ParseHost(entry); (err != nil) != (want == "") || err == nil && host.spec() != want {
			t.Errorf("%q: got %q and %v, want %q", entry, host.spec(), err, want)
		}
	}
}

func TestOptionsAreNeverHosts(t *testing.T) {
	for list, want := range map[string][]string{
		"a/4,cpp,lzo b,lzo": {"a:3632", "b:3632"}, "a,b,lzo,c/2,": {"a:3632", "b:3632", "c:3632"}, "a,,lzo": {"a:3632"}, "a,down b": {"b:3632"},
		"a, lzo": {"a:3632", "refused"}, "a ,cpp,lzo": {"a:3632", "refused"}, "a,auth=b,lzo": {"refused"}, "a,Lzo": {"refused"},
		"a,lzo/4": {"refused"}, "a,cpp,lzo:4000": {"refused"},
	} {
		var got []string
		for _, entry := range SplitHosts(list) {
			if host, err := ParseHost(entry); err != nil {
				got = append(got, "refused")
			} else if !host.Down {
				got = append(got, host.Address)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", list, got, want)
		}
	}
}

func TestTimeoutIsWholeSeconds(t *testing.T) {
	for value, valid := range map[string]bool{"": true, "300": true, "+5": true, "5m": false, "1.5": false, "0": false, "-1": false, "abc": false, "4294967297": false} {
		if err := CheckTimeout(value); (err == nil) != valid {
			t.Errorf("%q: got %v", value, err)
		}
	}
}
