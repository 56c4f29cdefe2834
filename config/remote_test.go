package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tricc/tricc/driver"
)

// usersOwn gives a use of each key that chooses another machine.
func usersOwn() map[string]string {
	return map[string]string{
		"workers":                `[]`,
		"remote-cache.url":       `"redis://cache"`,
		"remote-cache.read-only": `false`,
		"remote-cache.timeout":   `"1h"`,
		"remote-cache.ca-file":   `"mine.pem"`,
	}
}

func TestCheckoutCannotChooseServers(t *testing.T) {
	for key, value := range usersOwn() {
		w := newWorld(t)
		w.write(w.projectFile(), key+" = "+value)
		w.wantError(w.env(), "cannot set workers or remote-cache", w.userFile())
		w.wantError(w.env(w.trust()), "even if it is trusted")
		w.must(os.Remove(w.projectFile()))
		w.write(w.userFile(), key+" = "+value)
		w.load()
	}
}

func TestWorkers(t *testing.T) {
	w := newWorld(t)
	w.write(w.userFile(), `workers = ["a", "b:3633/8"]`)
	wantEqual(t, "from the file", w.load().Settings.Workers, []string{"a", "b:3633/8"})
	wantEqual(t, "from the variable", w.load("TRICC_WORKERS=c/2, [::1]:1\td,").Settings.Workers, []string{"c/2", "[::1]:1", "d"})
	wantEqual(t, "with options", w.load("TRICC_WORKERS=c/4,cpp,lzo,d").Settings.Workers, []string{"c/4,cpp,lzo", "d"})
	wantEqual(t, "off", w.load("TRICC_WORKERS=off").Settings.Workers, nil)
}

func TestRemoteCache(t *testing.T) {
	w := newWorld(t)
	w.write(w.userFile(), "[remote-cache]\nurl = 'https://cache/tricc'\nread-only = true\ntimeout = '250ms'\nca-file = '~/ca.pem'")
	want := driver.RemoteCache{URL: "https://cache/tricc", ReadOnly: true, Timeout: 250 * time.Millisecond, CAFile: filepath.Join(w.home, "ca.pem")}
	wantEqual(t, "from the file", w.load().Settings.RemoteCache, want)
	wantEqual(t, "off", w.load("TRICC_REMOTE_CACHE=off").Settings.RemoteCache, driver.RemoteCache{})

	got := w.load("TRICC_REMOTE_CACHE=redis://old:s%2Fsecret@cache:1/2", "TRICC_REMOTE_CACHE_USER=secret-user", "TRICC_REMOTE_CACHE_TOKEN=secret",
		"TRICC_REMOTE_CACHE_READ_ONLY=0", "TRICC_REMOTE_CACHE_TIMEOUT=2s", "TRICC_REMOTE_CACHE_CA_FILE=ca.pem")
	wantEqual(t, "from variables", got.Settings.RemoteCache, driver.RemoteCache{
		URL: "redis://cache:1/2", User: "secret-user", Password: "s/secret", Token: "secret", Timeout: 2 * time.Second, CAFile: filepath.Join(w.project, "ca.pem"),
	})
	if shown := fmt.Sprint(got.Values); strings.Contains(shown, "secret") || !strings.Contains(shown, "redis://cache:1/2") {
		t.Errorf("the values shown are %s", shown)
	}
	w.wantError(w.env("TRICC_REMOTE_CACHE_TIMEOUT=5"), `"5" is not a length of time`)
	w.wantError(w.env("TRICC_REMOTE_CACHE_READ_ONLY=maybe"), "1 or 0")
}

func TestLoneWordInAnAddress(t *testing.T) {
	for env, want := range map[string][2]string{
		"redis://word@cache":                                {"", "word"},
		"rediss://word@cache TRICC_REMOTE_CACHE_USER=me":    {"me", "word"},
		"redis://word@cache TRICC_REMOTE_CACHE_PASSWORD=pw": {"word", "pw"},
		"redis://word:@cache":                               {"word", ""},
		"https://word@cache":                                {"word", ""},
	} {
		got := newWorld(t).load(strings.Fields("TRICC_REMOTE_CACHE=" + env)...).Settings.RemoteCache
		wantEqual(t, env, [2]string{got.User, got.Password}, want)
	}
}

func TestBadAddressesAreRefusedAndNotRepeated(t *testing.T) {
	w := newWorld(t)
	for _, bad := range []string{
		"secret", "ftp://secret", "redis:secret", "http:///secret", "redis://cache/secret", "http://me:secret%@cache",
		"http://me:1/secret@cache", "http://me:1#secret@cache", "http://cache?token=secret", "redis://:secret@",
	} {
		w.write(w.userFile(), "")
		_, fromVariable := Load(w.project, w.env("TRICC_REMOTE_CACHE="+bad))
		w.write(w.userFile(), fmt.Sprintf("remote-cache.url = %q", bad))
		_, fromFile := Load(w.project, w.env())
		for _, err := range []error{fromVariable, fromFile} {
			if err == nil || strings.Contains(err.Error(), "secret") || !strings.Contains(err.Error(), "address must") {
				t.Errorf("%s: got %v", bad, err)
			}
		}
	}
}
