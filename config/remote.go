package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/spf13/viper"

	"github.com/tricc/tricc/driver"
)

// off is the value of a variable that cancels what the user's file says, as an empty one cannot.
const off = "off"

type remoteCacheTable struct {
	URL      *address  `toml:"url"`
	ReadOnly *bool     `toml:"read-only"`
	Timeout  *duration `toml:"timeout"`
	CAFile   *string   `toml:"ca-file"`
}

// credentials come only from the environment, and are not among [Config.Values].
type credentials struct {
	user, password, token, secret string
	// lone is the only word before the @ of a Redis address.
	lone string
}

// An address is a server's URL, which may hold a password. No error repeats it.
type address string

func (a *address) UnmarshalText(text []byte) error {
	*a = address(text)
	if *a == "" {
		return nil
	}
	u, err := url.Parse(string(text))
	// A slash, ? or # in a password ends the host early, and the rest would be shown as a path.
	if err != nil || strings.ContainsAny(string(text), "?#") || strings.Contains(u.EscapedPath(), "@") {
		return errors.New("the address must have the form SCHEME://HOST[:PORT][/PATH]; put a password in TRICC_REMOTE_CACHE_PASSWORD")
	}
	if !slices.Contains([]string{"redis", "rediss", "http", "https"}, u.Scheme) || u.Hostname() == "" {
		return errors.New("the address must start with redis://, rediss://, http:// or https://, and name a host")
	}
	if strings.HasPrefix(u.Scheme, "redis") && strings.Trim(strings.Trim(u.Path, "/"), "0123456789") != "" {
		return errors.New("the path of a Redis address must be the number of a database, as in redis://HOST/0")
	}
	return nil
}

// split parts an address from the credentials in it.
func (a address) split() (string, credentials) {
	u, err := url.Parse(string(a))
	if err != nil {
		return "", credentials{}
	}
	c := credentials{user: u.User.Username()}
	var hasPassword bool
	c.password, hasPassword = u.User.Password()
	if !hasPassword && strings.HasPrefix(u.Scheme, "redis") {
		c = credentials{lone: c.user}
	}
	u.User = nil
	return u.String(), c
}

func (a address) String() string {
	public, _ := a.split()
	return public
}

type duration time.Duration

func (d *duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil || parsed <= 0 {
		return fmt.Errorf("%q is not a length of time; write one as in \"500ms\" or \"2s\"", text)
	}
	*d = duration(parsed)
	return nil
}

func (d duration) String() string { return time.Duration(d).String() }

func readRemoteCache(value string, l *layer) error {
	l.RemoteCache.URL = new(address)
	if value == off {
		return nil
	}
	return l.RemoteCache.URL.UnmarshalText([]byte(value))
}

func readSwitch(value string, into **bool) error {
	yes := slices.Contains([]string{"1", "true", "on"}, value)
	if !yes && !slices.Contains([]string{"0", "false", off}, value) {
		return fmt.Errorf("the value must be 1 or 0, not %q", value)
	}
	*into = &yes
	return nil
}

func readWorkers(value string, l *layer) error {
	l.Workers = []string{}
	if value != off {
		l.Workers = append(l.Workers, driver.SplitWorkers(value)...)
	}
	return nil
}

// remoteCacheOf prefers the credentials of variables to those in the address.
func remoteCacheOf(v *viper.Viper, layers []layer) driver.RemoteCache {
	public, c := v.Get("remote-cache.url").(address).split()
	if public == "" {
		return driver.RemoteCache{}
	}
	for _, l := range layers {
		set := l.credentials
		c = credentials{cmp.Or(set.user, c.user), cmp.Or(set.password, c.password), cmp.Or(set.token, c.token), cmp.Or(set.secret, c.secret), c.lone}
	}
	// As for redis-cli, a lone word is the password. Beside one from a variable, it can only be the user.
	if c.password == "" {
		c.password = c.lone
	} else {
		c.user = cmp.Or(c.user, c.lone)
	}
	return driver.RemoteCache{
		URL: public, User: c.user, Password: c.password, Token: c.token, Secret: c.secret,
		CAFile: v.GetString("remote-cache.ca-file"), ReadOnly: v.GetBool("remote-cache.read-only"), Timeout: time.Duration(v.Get("remote-cache.timeout").(duration)),
	}
}

// workersOf takes the last list, since a variable must be able to leave out a worker of the user's file.
func workersOf(layers []layer) (workers []string, value Value) {
	value = Value{Key: "workers", Origin: defaultOrigin}
	for _, l := range layers {
		if l.Workers != nil {
			workers, value.Value, value.Origin = l.Workers, formatWords(l.Workers), l.origin
		}
	}
	return workers, value
}
