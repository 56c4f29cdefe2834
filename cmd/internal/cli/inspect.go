package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ianlancetaylor/demangle"
	"github.com/spf13/cobra"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/bundle"
	"github.com/tricc/tricc/target/inspect"
	"github.com/tricc/tricc/triples"
)

type inspection struct{ *inspect.Program }

func inspectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "inspect FILE", Short: "Show the target, kernels, resources, exports and imports of a compiled file",
		Long: "Show the target, kernels, arguments, resources, exports and imports of a compiled file: SPIR-V, an AMD code\n" +
			"object, PTX, a cubin, LLVM bitcode or IR, an archive, or each image of a container. FILE may be - for the standard input.",
		Example: "  tricc inspect k.hsaco\n  tricc inspect libease.bc\n  tricc inspect --json k.spv",
		Args:    operands(1, 1, "one file"),
	}
	return withListing(cmd, func(cmd *cobra.Command, args []string) (listing, error) {
		name := args[0]
		data, err := readInput(cmd, name)
		if err != nil {
			return nil, err
		}
		if name == "-" {
			name = "<stdin>"
		}
		d, err := newDriver(nil, cmd.ErrOrStderr())
		if err != nil {
			return nil, err
		}
		if bundle.ContainerOf(data) != "" {
			return inspectContainer(cmd.Context(), d, name, data)
		}
		program, err := d.Inspect(cmd.Context(), name, data)
		if errors.Is(err, inspect.ErrFormat) {
			err = fmt.Errorf("%w; %s", err, formatHint(name))
		}
		if program == nil {
			return nil, err
		}
		return inspection{program}, err
	})
}

func formatHint(name string) string {
	if target.FormatOf(name).IsSource() {
		return "compile it first, as in `tricc " + name + " -o - | tricc inspect -`"
	}
	return "name a file that was built for a GPU"
}

func (p inspection) print(w io.Writer) {
	format := string(p.Format)
	if p.Version != (triples.Version{}) {
		format += " " + p.Version.String()
	}
	printRows(w, "", [][2]string{
		{"format", list(format, when(p.Relocatable, "not linked"))},
		{"triple", p.Triple.String()},
		{"processor", p.Processor},
		{"suits", p.Targets()},
		{"code object", count("version %d", p.CodeObjectVersion)},
		{"runtime", string(p.Runtime)},
		{"pointers", count("%d bits", p.PointerBits)},
		{"capabilities", list(p.Capabilities...)},
		{"extensions", list(p.Extensions...)},
		{"build with", strings.Join(p.BuildOptions, " ")},
		{"kernels", when(len(p.Kernels) == 0, "none")},
	})
	for _, k := range p.Kernels {
		if m := p.Reflection; m != nil && m.Kernel(k.Name) != nil {
			printKernel(w, k, false)
			printSupplies(w, k, m, m.Kernel(k.Name))
		} else {
			printKernel(w, k, p.Triple.OS == triples.Vulkan)
			printResources(w, k)
		}
	}
	p.printReflection(w)
	var constants [][]string
	for _, c := range p.SpecConstants {
		constants = append(constants, []string{fmt.Sprint(c.ID), c.Name, c.Type, c.Default})
	}
	printTable(w, "specialisation constants", []string{"id", "name", "type", "default"}, constants)
	p.printLibrary(w)
}

// printLibrary prints what matters to a link.
func (p inspection) printLibrary(w io.Writer) {
	var members, ties, functions, exports, imports, builtIns [][]string
	for _, m := range p.Members {
		members = append(members, []string{m.Name, string(m.Format), cmp.Or(m.Targets(), m.Triple.String())})
	}
	for _, tie := range p.Ties {
		if tie.Cause != "" {
			ties = append(ties, []string{tie.Source, "uses " + tie.Cause})
		}
	}
	row := func(s inspect.Symbol) []string {
		return []string{demangle.Filter(s.Name), string(s.Kind), s.Type, when(s.Weak, "weak")}
	}
	isExported := map[string]bool{}
	for _, s := range p.Exports {
		exports, isExported[s.Name] = append(exports, row(s)), true
	}
	for _, s := range p.Imports {
		if s.BuiltIn {
			builtIns = append(builtIns, []string{demangle.Filter(s.Name)})
		} else {
			imports = append(imports, row(s.Symbol))
		}
	}
	for _, f := range p.Functions {
		if f.CodeSize != 0 || !isExported[f.Name] {
			functions = append(functions, []string{cmp.Or(demangle.Filter(f.Name), "(unnamed)"), count("%d bytes", f.CodeSize)})
		}
	}
	printTable(w, "members", nil, members)
	printTable(w, "tied to its processor", nil, ties)
	printTable(w, "exports", nil, exports)
	printTable(w, "imports", nil, imports)
	printTable(w, "imports that are built in", nil, builtIns)
	printTable(w, when(len(functions) < len(p.Functions), "other ")+"device functions", nil, functions)
}

func printKernel(w io.Writer, k inspect.Kernel, isShader bool) {
	fmt.Fprintf(w, "\nkernel %s\n", printable(demangle.Filter(k.Name)))
	printRows(w, "  ", [][2]string{
		{"symbol", when(demangle.Filter(k.Name) != k.Name, k.Name)},
		{"work-group", list(dimensions("exactly", k.RequiredWorkGroupSize), openDimensions(k.OpenWorkGroupSize), dimensions("hint", k.WorkGroupSizeHint), count("at most %d", k.MaxWorkGroupSize))},
		{"sub-group", count("%d", k.SubGroupSize)},
		{"local memory", known("%d bytes", k.LocalMemory)},
		{"private memory", list(known("%d bytes", k.PrivateMemory), when(k.DynamicStack, "dynamic stack"))},
		{"registers", registers(k.Registers)},
		{"spills", registers(k.Spills)},
		{"code", count("%d bytes", k.CodeSize)},
		{"arguments", list(when(k.Arguments != nil && !isShader, strconv.Itoa(len(k.Arguments))), count("%d hidden", len(k.HiddenArguments)), known("%d bytes in all", k.ArgumentBlockSize))},
	})
	var rows [][]string
	for i, a := range k.Arguments {
		qualifiers := strings.Fields(when(a.Const, "const ") + when(a.Volatile, "volatile ") + a.Type + when(a.Restrict, " restrict"))
		rows = append(rows, []string{
			strconv.Itoa(i), a.Name, strings.Join(qualifiers, " "), string(a.Kind), string(a.AddressSpace), a.Access,
			known("%d", a.Size), count("%d", a.Align), known("%d", a.Offset), placeOf(a),
		})
	}
	// A table of its own, since its columns are not those of the rows above.
	printColumns(w, "    ", []string{"#", "name", "type", "kind", "space", "access", "size", "align", "offset", "place"}, rows)
}

func printRows(w io.Writer, indent string, rows [][2]string) {
	for _, row := range rows {
		if row[1] != "" {
			fmt.Fprintf(w, "%s%s\t%s\n", indent, row[0], printable(row[1]))
		}
	}
}

func printTable(w io.Writer, title string, headings []string, rows [][]string) {
	if len(rows) > 0 {
		fmt.Fprintf(w, "\n%s\n", title)
		printColumns(w, "  ", headings, rows)
	}
}

// printColumns leaves out those that are empty in every row.
func printColumns(w io.Writer, indent string, headings []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			row[i] = printable(cell)
			widths[i] = max(widths[i], utf8.RuneCountInString(row[i]))
		}
	}
	if headings != nil {
		rows = append([][]string{headings}, rows...)
	}
	for _, row := range rows {
		line := indent
		for i, width := range widths {
			if width > 0 && headings != nil {
				width = max(width, len(headings[i]))
			}
			if width > 0 {
				line += fmt.Sprintf("%-*s  ", width, row[i])
			}
		}
		fmt.Fprintln(w, strings.TrimRight(line, " "))
	}
}

// printable keeps a file's names from upsetting the columns or the terminal.
func printable(text string) string {
	if quoted := strconv.Quote(text); quoted[1:len(quoted)-1] != text {
		return quoted
	}
	return text
}

// The functions below give "" for what is not known.

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func list(texts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" }), ", ")
}

func count[N int | int64](format string, n N) string { return when(n != 0, fmt.Sprintf(format, n)) }

func known[N int | int64](format string, n *N) string {
	if n == nil {
		return ""
	}
	return fmt.Sprintf(format, *n)
}

func dimensions(label string, size [3]int) string {
	return when(size != [3]int{}, fmt.Sprintf("%s %d x %d x %d", label, size[0], size[1], size[2]))
}

func registers(r inspect.Registers) string {
	return list(known("%d vector", r.Vector), known("%d scalar", r.Scalar), known("%d accumulation", r.Accumulation))
}
