package ir

// Linkage is the keyword that says how a symbol links.
type Linkage string

// The linkages.
const (
	External            Linkage = "external"
	ExternWeak          Linkage = "extern_weak"
	Internal            Linkage = "internal"
	Private             Linkage = "private"
	AvailableExternally Linkage = "available_externally"
	LinkOnce            Linkage = "linkonce"
	LinkOnceODR         Linkage = "linkonce_odr"
	WeakAny             Linkage = "weak"
	WeakODR             Linkage = "weak_odr"
	Common              Linkage = "common"
	Appending           Linkage = "appending"
)

func isLinkage(word string) bool {
	switch Linkage(word) {
	case External, ExternWeak, Internal, Private, AvailableExternally, LinkOnce, LinkOnceODR, WeakAny, WeakODR, Common, Appending:
		return true
	}
	return false
}

// IsLocal reports that no other module can refer to the symbol.
func (l Linkage) IsLocal() bool { return l == Internal || l == Private }

// IsWeak reports that a definition may give way to another, or that a reference may stay unresolved.
func (l Linkage) IsWeak() bool { return !l.IsLocal() && l != External && l != AvailableExternally }
