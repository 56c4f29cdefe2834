// Package jobserver shares make's limit on parallel jobs, as the GNU make manual describes under
// "Sharing Job Slots with GNU make". A process may run one job of its own, and takes a token from
// a pipe for each further one.
package jobserver

import "strings"

// A Client holds tokens. The zero Client never gets one.
type Client struct {
	pipe   pipe
	tokens []byte
}

// Connect reads make's variable MAKEFLAGS, and reports whether make sets a limit. Where it does, but
// its pipe cannot be had, as in a recipe without "+", the client gets no tokens.
func Connect(makeflags string) (client *Client, limited bool) {
	var address string
	for _, word := range words(makeflags) {
		if word == "--" { // variables follow
			break
		}
		limited = limited || word == "-j1"
		// The last is that of the nearest make. Releases before 4.2 use the second name.
		for _, option := range [...]string{"--jobserver-auth=", "--jobserver-fds="} {
			if value, ok := strings.CutPrefix(word, option); ok {
				address, limited = value, true
			}
		}
	}
	return &Client{pipe: open(address)}, limited
}

// words splits MAKEFLAGS, in which a backslash protects a blank or another backslash.
func words(makeflags string) (list []string) {
	var word []byte
	for i := 0; i < len(makeflags); i++ {
		switch c := makeflags[i]; {
		case c == '\\' && i+1 < len(makeflags):
			i++
			word = append(word, makeflags[i])
		case c == ' ' || c == '\t':
			list, word = append(list, string(word)), word[:0]
		default:
			word = append(word, c)
		}
	}
	return append(list, string(word))
}

// Held returns the number of tokens that the client has.
func (c *Client) Held() int { return len(c.tokens) }

// TryTake takes a token if one is free.
func (c *Client) TryTake() bool {
	token, ok := c.pipe.take()
	if ok {
		c.tokens = append(c.tokens, token)
	}
	return ok
}

// Keep gives back all but so many tokens, each as the byte that it was.
func (c *Client) Keep(count int) {
	for ; len(c.tokens) > max(count, 0); c.tokens = c.tokens[:len(c.tokens)-1] {
		c.pipe.give(c.tokens[len(c.tokens)-1])
	}
}

// Close gives back every token.
func (c *Client) Close() {
	c.Keep(0)
	c.pipe.close()
}
