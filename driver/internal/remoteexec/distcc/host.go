package distcc

import (
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// A Host is a machine that runs distccd.
type Host struct {
	// Address is HOST:PORT. Without the port, distcc would take "localhost" for no server at all.
	Address string
	// Limit is the most jobs that this machine sends it at once.
	Limit int
	// Down marks one that is listed, but is not to be used.
	Down bool
}

// These are distcc's own.
const defaultPort, defaultLimit = "3632", "4"

// isOption reports a word that distcc takes after a host and a comma.
func isOption(word string) bool {
	name, _, _ := strings.Cut(strings.ToLower(word), "=")
	return slices.Contains([]string{"lzo", "cpp", "down", "auth"}, name)
}

// SplitHosts parts a list at white space, and at each comma that does not lead to an option.
func SplitHosts(list string) (entries []string) {
	for word := range strings.FieldsSeq(list) {
		follows := false
		for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == ',' }) {
			// Distcc passes over a port or a limit that stands after an option.
			name, _, _ := strings.Cut(strings.ReplaceAll(part, ":", "/"), "/")
			if follows && isOption(name) {
				entries[len(entries)-1] += "," + part
			} else {
				entries, follows = append(entries, part), true
			}
		}
	}
	return entries
}

// ParseHost reads HOST[:PORT][/LIMIT][,OPTION]... It takes none of distcc's other forms, some of which run a command.
func ParseHost(entry string) (Host, error) {
	refuse := func(fault string) (Host, error) {
		return Host{}, fmt.Errorf("the worker %q %s; correct it in TRICC_WORKERS or the key workers", entry, fault)
	}
	parts, down := strings.Split(entry, ","), false
	if isOption(parts[0]) {
		return refuse("is an option of distcc's, which must follow its host after a comma and no space")
	}
	for _, option := range parts[1:] {
		switch {
		case option == "lzo", option == "cpp": // requests are always compressed, and carry their headers
		case option == "down":
			down = true
		case option == "auth", strings.HasPrefix(option, "auth="):
			return refuse("asks for GSSAPI, and tricc cannot authenticate a worker")
		default:
			return refuse(fmt.Sprintf("has %q after a comma, where only lzo, cpp and down can stand", option))
		}
	}
	address, limit, hasLimit := strings.Cut(parts[0], "/")
	if !hasLimit {
		limit = defaultLimit
	}
	name, port := address, defaultPort
	if colon := strings.LastIndexByte(address, ':'); colon > strings.LastIndexByte(address, ']') {
		name, port = address[:colon], address[colon+1:]
	}
	if !isHostName(name) || positive(port) == 0 || positive(limit) == 0 {
		return refuse("is not HOST[:PORT][/LIMIT], as in build1:3632/16")
	}
	return Host{name + ":" + strconv.Itoa(positive(port)), positive(limit), down}, nil
}

// positive returns 0 for all but a number from 1 to 65535.
func positive(digits string) int {
	n, err := strconv.ParseUint(digits, 10, 16)
	if err != nil {
		return 0
	}
	return int(n)
}

func isHostName(name string) bool {
	if inner, ok := strings.CutPrefix(name, "["); ok {
		inner, closed := strings.CutSuffix(inner, "]")
		address, err := netip.ParseAddr(inner)
		return closed && err == nil && address.Is6() && address.Zone() == ""
	}
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
	return name != "" && name[0] != '-' && strings.Trim(name, alphabet) == ""
}

// spec is the host as distcc spells it, with compression on.
func (h Host) spec() string { return h.Address + "/" + strconv.Itoa(h.Limit) + ",lzo" }
