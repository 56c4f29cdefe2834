//go:build unix

package main

import (
	"cmp"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tricc/tricc/cmd/internal/servers"
)

// tiny is the cheapest build that can be shared. Each value of N makes another.
const tiny = "-E -P $PWD/k.cl -DN="

func tinyFiles() map[string]string { return map[string]string{"k.cl": "int n = N;"} }

// teamServer starts a server as docs/teams.md sets it up, but on loopback and in a folder of its own.
// Each pair of edits is a text of the example, and what takes its place.
func teamServer(t *testing.T, kind string, edits ...string) (url, dir string) {
	manual, err := os.ReadFile("../../docs/teams.md")
	folder := checkout{t, t.TempDir(), nil}
	folder.must(err)
	// The standard library's certificate for tests is good for 127.0.0.1.
	lender := httptest.NewUnstartedServer(nil)
	lender.StartTLS()
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	folder.must(err)
	folder.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	folder.write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})))
	folder.write("writers", "ci:{PLAIN}CI_PASSWORD\n")
	folder.write("readers", "ci:{PLAIN}CI_PASSWORD\ndev:{PLAIN}DEV_PASSWORD\n")

	here := strings.NewReplacer("192.0.2.10", "127.0.0.1", "6380", servers.Port, "8443", servers.Port, "/etc/tricc", folder.dir, "/srv/cache", folder.dir)
	example := func(heading string) string {
		text := regexp.MustCompile("(?s)\n" + heading + "\n(.*?)```").FindStringSubmatch(string(manual))[1]
		return here.Replace(strings.NewReplacer(edits...).Replace(text))
	}
	if kind == "redis" {
		return "rediss://" + started(t)(servers.Redis(t.Context(), string(tools()), folder.dir, example("# redis.conf"))).Address, folder.dir
	}
	return "https://" + started(t)(servers.Nginx(t.Context(), string(tools()), folder.dir, example("# in the http block"))).Address + "/tricc", folder.dir
}

func loggingIn(url, dir, user string) []string {
	return []string{
		"TRICC_REMOTE_CACHE=" + url, "TRICC_REMOTE_CACHE_CA_FILE=" + dir + "/cert.pem", "TRICC_REMOTE_CACHE_TIMEOUT=1m",
		"TRICC_REMOTE_CACHE_USER=" + user, "TRICC_REMOTE_CACHE_PASSWORD=" + strings.ToUpper(user) + "_PASSWORD",
	}
}

// doctor returns what it says of the shared cache. Without a compiler its trial builds take no time.
func (m teammate) doctor() string {
	said, _ := m.with("TRICC_CLANG=/missing").command("on", "doctor").CombinedOutput()
	_, rest, _ := strings.Cut(string(said), "shared cache, ")
	return rest
}

func TestServersOfTheManual(t *testing.T) {
	for kind, refusals := range map[string]struct{ password, write string }{
		"redis": {"AUTH with WRONGPASS", "SET with NOPERM"}, "nginx": {"GET with 401", "PUT with 401"},
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			url, dir := teamServer(t, kind)
			ci, dev := newTeammate(t, tinyFiles(), loggingIn(url, dir, "ci")...), newTeammate(t, tinyFiles(), loggingIn(url, dir, "dev")...)
			reader := dev.with("TRICC_REMOTE_CACHE_READ_ONLY=1")
			wantText(t, ci.doctor(), "^"+url+": works\n(tricc|$)")
			wantText(t, reader.doctor(), `works \(read-only\)`)
			wantText(t, ci.with("TRICC_CACHE_DIR=/dev/null/x").doctor(), "DOES NOT WORK\n.*no folder that can be written")
			wantText(t, dev.doctor(), "DOES NOT WORK\n.*"+refusals.write)

			wantText(t, ci.run("on", tiny+"1 -o out")+ci.run("on", tiny+"2 -o out")+reader.builds(true, tiny+"1")+reader.builds(false, tiny+"3"), "^$")
			ci.with("TRICC_REMOTE_CACHE_READ_ONLY=1").builds(false, tiny+"4")
			wantText(t, dev.builds(false, tiny+"4"), "cannot store results in .*"+refusals.write+".*READ_ONLY=1")
			wantText(t, dev.builds(false, tiny+"5")+dev.builds(true, tiny+"2"), "^$")

			wantText(t, dev.with("TRICC_REMOTE_CACHE_PASSWORD=wrong").builds(false, tiny+"6"), "building without .*"+refusals.password)
			wantText(t, dev.with("TRICC_REMOTE_CACHE_CA_FILE=").builds(false, tiny+"7"), "certificate is not trusted.*CA_FILE")
			inClear := strings.NewReplacer("rediss", "redis", "https", "http").Replace(url)
			wantText(t, dev.with("TRICC_REMOTE_CACHE="+inClear).doctor(), "DOES NOT WORK\n.*(wants|does not speak)")
		})
	}
}

func TestAdviceSuitsTheServersFault(t *testing.T) {
	t.Parallel()
	const authority = "/etc/tricc/cert.pem"
	noise := make([]byte, 1100<<10)
	_, _ = rand.Read(noise)
	large := fmt.Sprintf(`"%x"`, noise)
	m := newTeammate(t, nil)
	for i, c := range []struct{ kind, old, edited, path, timeout, source, want string }{
		{kind: "redis", path: "/2", want: `SELECT with NOPERM; give the user \+select`},
		{kind: "redis", old: "maxmemory 4gb", edited: "proto-max-bulk-len 1mb", source: large, want: "raise proto-max-bulk-len"},
		{kind: "redis", old: "maxmemory 4gb", edited: "client-query-buffer-limit 1mb", source: large, want: "client-query-buffer-limit"},
		{kind: "redis", old: "tls-auth-clients no", edited: "tls-ca-cert-file " + authority, want: "wants a certificate.*tls-auth-clients no"},
		{kind: "redis", old: "port 0\ntls-port", edited: "port", timeout: "300ms", want: "no TLS, drop the last s"},
		{kind: "nginx", old: "location", edited: "ssl_verify_client on; ssl_client_certificate " + authority + "; location", want: "wants a certificate.*ssl_verify_client"},
		{kind: "nginx", old: "8443 ssl", edited: "8443", want: "does not speak TLS.*use http://"},
		{kind: "nginx", old: "create_full_put_path on;", want: "500 .*folder is missing.*create_full_put_path on"},
	} {
		url, dir := teamServer(t, c.kind, c.old, c.edited)
		m.write("k.cl", c.source)
		using := m.with(loggingIn(url+c.path, dir, "ci")...).with("TRICC_REMOTE_CACHE_TIMEOUT=" + cmp.Or(c.timeout, "1m"))
		wantText(t, using.run("on", fmt.Sprint(tiny, i, " -w -o out")), c.want)
	}
}

func TestRedisWithALonePasswordAndOneClient(t *testing.T) {
	t.Parallel()
	url := plainRedis(t, "requirepass word\n")
	m := newTeammate(t, nil, "TRICC_REMOTE_CACHE="+strings.Replace(url, "//", "//word@", 1))
	wantText(t, m.doctor(), "^"+url+": works")

	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(url, "redis://"))
	m.must(err)
	defer conn.Close()
	fmt.Fprint(conn, "AUTH word\r\nCONFIG SET maxclients 1\r\n")
	_, err = io.ReadFull(conn, make([]byte, 2*len("+OK\r\n")))
	m.must(err)
	wantText(t, m.doctor(), "DOES NOT WORK\n.*raise maxclients")
}

func TestCredentialsAppearNowhere(t *testing.T) {
	t.Parallel()
	url := plainRedis(t, "requirepass hush-right\n")
	files := tinyFiles()
	files["wrapper"] = "#!/bin/sh\ncase $* in *k.cl*) env >&2;; esac\nexec clang-22 \"$@\""
	for password, state := range map[string]string{"hush-right": "works\n.*in the clear.*\n.*evicts nothing", "hush-wrong": "DOES NOT WORK"} {
		m := newTeammate(t, files, "TRICC_REMOTE_CACHE="+strings.Replace(url, "//", "//:"+password+"@", 1)+"/3",
			"TRICC_REMOTE_CACHE_TOKEN=hush", "TRICC_REMOTE_CACHE_SECRET=hush")
		m.must(os.Chmod(m.dir+"/wrapper", 0o755))
		said := m.doctor()
		wantText(t, said, state)
		said += m.with("TRICC_CLANG=./wrapper").run("on", tiny+"0")
		for _, command := range []string{tiny + "1", "cache explain --json", tiny + "1 -###", tiny + "1 -v", tiny + "2 --reproduce=r.tar", "config", "config --json"} {
			said += m.run("on", command)
		}
		if said += m.take("r.tar"); strings.Contains(said, "hush") || !strings.Contains(said, "TRICC_CLANG=./wrapper") {
			t.Errorf("got %s", regexp.MustCompile(`.*hush.*`).FindString(said))
		}
	}
}

func TestDamageOnTheServerIsAMissAndIsRepaired(t *testing.T) {
	t.Parallel()
	url, dir := teamServer(t, "nginx")
	m := newTeammate(t, nil, loggingIn(url, dir, "ci")...)
	for i, damage := range []func(own, other []byte) []byte{
		func(own, _ []byte) []byte { own[len(own)/2]++; return own },
		func(own, _ []byte) []byte { return own[:len(own)-1] },
		func(_, _ []byte) []byte { return nil },
		func(_, other []byte) []byte { return other },
	} {
		// A machine warns once for each choice of settings.
		m = m.with(fmt.Sprintf("TRICC_REMOTE_CACHE_TIMEOUT=%dm", i+1))
		anew := func() teammate { m = m.elsewhere(tinyFiles()); return m }
		m.must(os.RemoveAll(dir + "/tricc"))
		anew().run("on", tiny+"1 -o out")
		paths, _ := filepath.Glob(dir + "/tricc/*")
		if len(paths) != 2 {
			t.Fatalf("the server holds %q", paths)
		}
		// Whichever of the two is hit, the other alone is of no use.
		own, err := os.ReadFile(paths[i%2])
		m.must(err)
		other, err := os.ReadFile(paths[1-i%2])
		m.must(err)
		m.must(os.WriteFile(paths[i%2], damage(own, other), 0o666))
		wantText(t, anew().builds(false, tiny+"1"), "damaged or forged")
		anew().builds(true, tiny+"1")

		// An eviction is no fault.
		m.must(os.Remove(paths[i%2]))
		wantText(t, anew().with(fmt.Sprintf("TRICC_REMOTE_CACHE_TIMEOUT=%dh", i+1)).builds(false, tiny+"1"), "^$")
	}
}

func TestSecretsPartTeams(t *testing.T) {
	t.Parallel()
	m := newTeammate(t, nil, "TRICC_REMOTE_CACHE="+plainRedis(t, ""))
	for i, secret := range []string{"", "one", "two", "one"} {
		m = m.elsewhere(tinyFiles())
		wantText(t, m.with("TRICC_REMOTE_CACHE_SECRET="+secret).builds(i == 3, tiny+"1"), "^$")
	}
}

func TestFullRedisIsOneWarning(t *testing.T) {
	t.Parallel()
	m := newTeammate(t, tinyFiles(), "TRICC_REMOTE_CACHE="+plainRedis(t, "maxmemory 1\n"))
	wantText(t, m.builds(false, tiny+"1"), "SET with OOM.*allkeys-lru")
	wantText(t, m.builds(false, tiny+"2"), "^$")
}

// TestVerifyCorrectsTheServer has a compiler whose messages depend on something that no key covers.
func TestVerifyCorrectsTheServer(t *testing.T) {
	t.Parallel()
	require(t, "cc")
	library := filepath.Join(t.TempDir(), "zone.so")
	cc := exec.CommandContext(t.Context(), "cc", "-shared", "-fPIC", "-xc", "-", "-o", library)
	cc.Stdin = strings.NewReader("#include <stdio.h>\n#include <stdlib.h>\n" +
		`__attribute__((constructor)) void f(int n) { if (n > 9) fputs(getenv("TZ"), stderr); }`)
	first := newTeammate(t, tinyFiles(), "TRICC_REMOTE_CACHE="+plainRedis(t, ""), "LD_PRELOAD="+library, "TZ=one")
	first.must(cc.Run())
	second := first.with("TZ=two", "TRICC_CACHE_DIR="+t.TempDir())
	first.run("on", tiny+"1 -o out")
	said, err := second.command("verify", second.words(tiny+"1 -o out")...).CombinedOutput()
	if wantText(t, string(said), "held another result"); err == nil {
		t.Error("verifying succeeded")
	}
	second.with("TRICC_CACHE_DIR="+t.TempDir()).builds(true, tiny+"1")
	// The first machine's own cache is corrected in the same way.
	first = first.with("TZ=two", "TRICC_REMOTE_CACHE=off")
	said, _ = first.command("verify", first.words(tiny+"1 -o out")...).CombinedOutput()
	wantText(t, string(said), "held another result")
	wantText(t, first.run("on", tiny+"1 -o out"), "^two$")
}

// badServer answers each connection in some way, and counts them.
func badServer(t *testing.T, answer func(net.Conn)) (address string, connections *atomic.Int32) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	connections = new(atomic.Int32)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			connections.Add(1)
			go func() { answer(conn); conn.Close() }()
		}
	}()
	return listener.Addr().String(), connections
}

func TestBadServerCostsOneTimeoutAndOneWarning(t *testing.T) {
	t.Parallel()
	const atOnce, rounds = 4, 3
	silent := func(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) }
	for _, c := range []struct {
		scheme, timeout string
		answer          func(net.Conn)
		warning         string
		connections     int32
	}{
		{"redis", "300ms", silent, "more than 300ms", atOnce},
		{"https", "300ms", silent, "more than 300ms", atOnce},
		{"http", "1m", func(net.Conn) {}, "closed the connection", atOnce * rounds},
	} {
		address, connections := badServer(t, c.answer)
		m := newTeammate(t, tinyFiles(), "TRICC_REMOTE_CACHE="+c.scheme+"://"+address, "TRICC_REMOTE_CACHE_TIMEOUT="+c.timeout)
		var said [rounds * atOnce]string
		var running sync.WaitGroup
		for i := range said {
			running.Go(func() {
				text, _ := m.command("on", m.words(fmt.Sprint(tiny, i))...).CombinedOutput()
				said[i] = string(text)
			})
			if (i+1)%atOnce == 0 {
				running.Wait()
			}
		}
		for i := range said {
			wantText(t, serverWarning.ReplaceAllString(said[i], ""), fmt.Sprintf("\nint n = %d;\n$", i))
		}
		warnings := serverWarning.FindAllString(strings.Join(said[:], ""), -1)
		if wantText(t, strings.Join(warnings, ""), c.warning); len(warnings) != 1 || connections.Load() > c.connections {
			t.Errorf("%s: %d connections, and the warnings %q", c.scheme, connections.Load(), warnings)
		}
		// The warning is no part of what is kept, and a local hit asks no server.
		before := connections.Load()
		for i := range atOnce {
			wantText(t, serverWarning.FindString(m.with("TRICC_REMOTE_CACHE_TIMEOUT=301ms").run("on", fmt.Sprint(tiny, i))), "^$")
		}
		if connections.Load() != before {
			t.Errorf("%s: a local hit has connected", c.scheme)
		}
	}
}
