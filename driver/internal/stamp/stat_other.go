//go:build !unix

package stamp

// Of knows no time of change, without which no file can be trusted.
func Of(string) Stamp { return Stamp{Kind: Special} }

// OfLink is like [Of].
func OfLink(string) Stamp { return Stamp{Kind: Special} }
