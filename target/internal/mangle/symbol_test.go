package mangle

import "testing"

func TestInternalNames(t *testing.T) {
	for symbol, want := range map[string]bool{
		"_Z6normL2IfEvPT_":          false, // normL2<float>
		"_ZN2ns1kIL4Kind1ELi4EEEvv": false, // ns::k<(Kind)1, 4>
		"_Z1kIZ3runvEUlvE_EvT_":     false, // a lambda of an inline function

		"_ZL1kPi":                true,
		"_ZN2nsL1kEPi":           true,
		"_ZN12_GLOBAL__N_11kEv":  true,
		"_Z1kIZL3runvEUlvE_EvT_": true, // a lambda of a static function
		"_Z1kIZ3runvE3$_0EvT_":   true,
	} {
		if got := IsInternal(symbol); got != want {
			t.Errorf("%s: got %t", symbol, got)
		}
	}
}

func TestBaseName(t *testing.T) {
	for symbol, want := range map[string]string{
		"saxpy": "saxpy", "_Z3sinf": "sin", "_ZL12__iAtomicAddPii": "__iAtomicAdd", "_ZN2ns3sinEf": "ns::sin", "_Z3sinIfET_S0_": "sin<float>",
	} {
		if got := BaseName(symbol); got != want {
			t.Errorf("%s: got %s", symbol, got)
		}
	}
}

func TestMapSpacesLeavesIdentifiers(t *testing.T) {
	for symbol, want := range map[string]string{
		"Plain":                         "Plain",
		"_Z5fractfPf":                   "_Z5fractfPU3AS0f",
		"_Z6PU3AS1PU3AS1fPU3AS46Record": "_Z6PU3AS1PU3AS2fPU3AS56Record",
		"_Z1fPU3AS1VU7_Atomici":         "_Z1fPU3AS2VU7_Atomici",
	} {
		if got := MapSpaces(symbol, func(space int) int { return space + 1 }); got != want {
			t.Errorf("%s: got %s", symbol, got)
		}
	}
}
