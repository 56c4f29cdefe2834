package cases

import (
	"github.com/tricc/tricc/cmd/internal/conformance/suite"
	"github.com/tricc/tricc/cmd/internal/device/runner"
)

func printfCases() []*suite.Case {
	var cases []*suite.Case
	for _, row := range []struct{ name, body string }{
		{"integers", `printf("%d %i %u %x %#X %o|%5d|%-5d|%+d|%03d\n", a.x, a.y, a.z, a.w, a.x | 1, a.y, 12, 34, 56, 7);
			printf("%hhd %hhu %hd %hu %ld %lu %lx\n", (char)a.x, (uchar)a.y, (short)a.z, (ushort)a.w, a.x * 100000L, (ulong)a.y, (ulong)a.z << 20);`},
		{"floats", `printf("%f %.2f %e %G|%10.3f|%-8.1f|%+.0f\n", b.x / 4, b.y / 4, b.z, b.w, b.x, b.y, b.z); printf("%.10f\n", b.x / 1024.0);`},
		{"text", `printf("plain\n"); printf("%s|%8s|%-8s|%.2s|%c%c|100%%\t\"\\\n", "one", "two", "three", "four", 'a' + (a.x & 15), 'z');
			*R = printf("%s%d\n", "", a.y);`},
		{"vectors", `printf("%v4hld|%v2hlx|%v3hlu\n", a, as_uint2(a.xy), as_uint3(a.wzy)); printf("%.1v4hlf|%.2v2lf\n", b, convert_double2(b.zw));
			printf("%v4hhd|%v8hu|%v2ld\n", convert_char4(a), as_ushort8(a), as_long2(a));`},
		{"in control flow", `for (int n = 0; n < (a.x & 3); n++) if (n != 1) printf("item %d, turn %d\n", (int)i, n); printf("end %d\n", (int)i);`},
	} {
		cases = append(cases, &suite.Case{
			Name: "printf " + row.name, Range: runner.Range{Global: []int{4}, Local: []int{2}},
			Inputs:  []suite.Input{{Type: suite.Int.By(4)}, {Type: suite.Float.By(4), Draw: suite.Whole(-999, 999)}},
			Outputs: out(suite.Int.By(1)), Body: row.body,
		})
	}
	return alone(cases...)
}
