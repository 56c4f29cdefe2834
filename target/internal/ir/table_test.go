package ir

import (
	"strings"
	"testing"
)

func TestTablesBecomeBytes(t *testing.T) {
	const types = "%s = type {i8, <3 x i16>, double} "
	const rest = "[65536 x i8] zeroinitializer"
	for text, want := range map[string]string{
		`{i8, i64, [65536 x i8]} {i8 1, i64 -2, ` + rest + `}`: `<{ [16 x i8], [65536 x i8] }> <{ [16 x i8] c"\01\00\00\00\00\00\00\00\FE\FF\FF\FF\FF\FF\FF\FF", ` + rest + ` }>, align 8`,
		`{[65536 x i8], [1 x %s]} {` + rest + `, [1 x %s] [%s {i8 65, <3 x i16> splat (i16 16962), double 2.0}]}, align 32`: rest +
			`, [24 x i8] c"A\00\00\00\00\00\00\00BBBBBB\00\00\00\00\00\00\00\00\00@" }>, align 32`,
		`{[2 x i8], i64, [65536 x i8]} {[2 x i8] c"ab", i64 ptrtoint (ptr @g to i64), ` + rest + `}`: `c"ab", [6 x i8] zeroinitializer, i64 ptrtoint (ptr @g to i64), ` + rest,
		// These are no tables.
		`{ptr, [65536 x i8]} {ptr @g, ` + rest + `}`: `{ ptr, [65536 x i8] } { ptr @g`,
		`[2 x i32] [i32 1, i32 2]`:                   `[2 x i32] [i32 1, i32 2]`,
	} {
		if got := Print(mustParse(t, types+"@g = global "+text)); !strings.Contains(got, want) {
			t.Errorf("%s\n got: %s\nwant: %s", text, got, want)
		}
	}
}

func TestTableWithTypedPointers(t *testing.T) {
	const typ = "{ i16, [65536 x i8] }"
	m := mustParse(t, "@p = global "+typ+"* @g @g = global "+typ+" {i16 1, [65536 x i8] undef}")
	if got := Print(mustParse(t, Print(m))); !strings.Contains(got, "* bitcast (<{ [2 x i8], [65536 x i8] }>* @g to "+typ+"*)") {
		t.Error(got)
	}
}

func TestDamagedTables(t *testing.T) {
	for text, want := range map[string]string{
		"[65536 x i8] [i8 1]":                                 "ends after 1 members",
		"[65536 x i8] [i16 1]":                                "no constant of type",
		"{i8, [65536 x i8]} {i8 1, [65536 x i8] undef, i8 2}": "no constant of type",
		"{i8, [65536 x i8]} {i8 [i8 1]":                       "a value of type i8",
	} {
		requireError(t, "@g = global "+text, 1, want)
	}
}
