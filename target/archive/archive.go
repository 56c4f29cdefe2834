// Package archive reads static libraries in each format that ar and llvm-ar write: GNU, thin, BSD,
// Darwin, COFF, AIX and z/OS.
package archive

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/charmap"
)

// A Member is a file in an archive.
type Member struct {
	Name string
	Data []byte // shares memory with the archive, unless that is thin
	Path string // the file that Data came from, if the archive is thin
}

const (
	magic     = "!<arch>\n"
	thinMagic = "!<thin>\n"
	// zosMagic is magic in EBCDIC, as all headers and names then are.
	zosMagic = "\x5a\x4c\x81\x99\x83\x88\x6e\x15"

	// A header holds the name (16 bytes), date (12), owner (6), group (6),
	// mode (8) and size (10) as padded text, and a closing mark.
	headerSize = 60
	nameEnd    = 16
	sizeStart  = 48
	sizeEnd    = 58
	headerMark = "`\n"

	// The members that GNU archives keep for themselves.
	symbolTable   = "/"
	symbolTable64 = "/SYM64/"
	nameTable     = "//"

	// libraryList holds the options that ar --record-libdeps was given. Like lld, and ld without
	// a plugin, tricc passes over it.
	libraryList = "__.LIBDEP"

	// The names of BSD's symbol tables, which " SORTED" may follow.
	bsdSymbolTable   = "__.SYMDEF"
	bsdSymbolTable64 = "__.SYMDEF_64"
)

// Is reports whether data starts like an archive.
func Is(data []byte) bool {
	return slices.Contains([]string{magic, thinMagic, bigMagic, zosMagic}, string(data[:min(len(data), len(magic))]))
}

// Read returns the members of the archive in data, in order and without symbol
// tables. The archive's path locates the members of a thin archive, and starts
// every error message.
func Read(path string, data []byte) ([]Member, error) {
	if !Is(data) {
		return nil, fmt.Errorf("%s: not an archive", path)
	}
	format := string(data[:len(magic)])
	r := reader{data: data, offset: len(magic), thin: format == thinMagic, zos: format == zosMagic}
	readMember := r.readMember
	if format == bigMagic {
		readMember = r.readBigMember
	}
	for r.offset < len(data) {
		start := r.offset
		if err := readMember(); err != nil {
			return nil, fmt.Errorf("%s: cannot read the archive member at offset %d: %w", path, start, err)
		}
	}
	r.members = slices.DeleteFunc(r.members, func(m Member) bool { return filepath.Base(m.Name) == libraryList })
	if r.thin {
		for i := range r.members {
			if err := r.members[i].load(path); err != nil {
				return nil, fmt.Errorf("%s: cannot read a member of this thin archive: %w", path, err)
			}
		}
	}
	return r.members, nil
}

type reader struct {
	data      []byte
	offset    int
	thin, zos bool
	// indexed is set once a symbol table has been read.
	indexed   bool
	longNames []byte
	members   []Member
}

func (r *reader) readMember() error {
	name, body, err := r.next()
	if err != nil {
		return err
	}
	switch {
	case name == symbolTable && r.indexed:
		return nil // COFF repeats the symbols, sorted and in another layout
	case name == symbolTable:
		r.indexed = true
		return checkGNUSymbols(body, 4, len(r.data))
	case name == symbolTable64:
		return checkGNUSymbols(body, 8, len(r.data))
	case name == nameTable:
		r.longNames = body
		return nil
	case strings.HasPrefix(name, "/"):
		name, err = r.longName(name[1:])
	case strings.HasPrefix(name, "#1/") && name != "#1/": // the latter is GNU's file "#1"
		name, body, err = r.cutBSDName(name[3:], body)
	default:
		name = strings.TrimSuffix(name, "/")
	}
	switch {
	case err != nil:
		return err
	case r.zos && name == bsdSymbolTable:
		return checkZOSSymbols(body, len(r.data))
	case strings.HasPrefix(name, bsdSymbolTable64):
		return checkBSDSymbols(body, 8, len(r.data))
	case strings.HasPrefix(name, bsdSymbolTable):
		return checkBSDSymbols(body, 4, len(r.data))
	}
	r.members = append(r.members, Member{Name: name, Data: body})
	return nil
}

// next returns the name field and the bytes of the next member.
func (r *reader) next() (name string, body []byte, err error) {
	rest := r.data[r.offset:]
	if len(rest) < headerSize {
		return "", nil, errors.New("the file is truncated inside a header")
	}
	header, rest := r.text(rest[:headerSize]), rest[headerSize:]
	size, err := strconv.ParseUint(strings.TrimSpace(header[sizeStart:sizeEnd]), 10, 64)
	if err != nil || header[sizeEnd:] != headerMark {
		return "", nil, errors.New("the header is damaged")
	}
	name = strings.TrimRight(header[:nameEnd], " ")
	if r.thin && name != symbolTable && name != symbolTable64 && name != nameTable {
		size = 0
	}
	if size > uint64(len(rest)) {
		return "", nil, fmt.Errorf("the file is truncated: %d of the member's %d bytes are there", len(rest), size)
	}
	r.offset += headerSize + int(size+size%2)
	return name, rest[:size:size], nil
}

// text decodes a header or a name.
func (r *reader) text(data []byte) string {
	if !r.zos {
		return string(data)
	}
	decoded, _ := charmap.CodePage1047.NewDecoder().Bytes(data) // every byte has a meaning
	return strings.ReplaceAll(string(decoded), "\u0085", "\n")
}

// longName looks up a GNU name by its offset in the name table.
func (r *reader) longName(field string) (string, error) {
	if r.thin && strings.Contains(field, ":") {
		return "", errors.New("it lies in another archive; name that archive itself")
	}
	// GNU ar can leave the slash of a short name at the end of the field.
	offset, err := strconv.ParseUint(strings.TrimRight(field, " /"), 10, 64)
	if err != nil || offset >= uint64(len(r.longNames)) {
		return "", errors.New("its name is not in the name table")
	}
	rest := r.longNames[offset:]
	for i, c := range rest {
		// COFF ends a name as C does.
		if c == 0 || bytes.HasPrefix(rest[i:], []byte("/\n")) {
			return string(rest[:i]), nil
		}
	}
	return "", errors.New("its name has no end in the name table")
}

// cutBSDName splits a BSD member into its padded name and its contents.
func (r *reader) cutBSDName(field string, body []byte) (name string, rest []byte, err error) {
	size, err := strconv.ParseUint(field, 10, 64)
	if err != nil || size > uint64(len(body)) {
		return "", nil, errors.New("the length of its name is damaged")
	}
	// Darwin counts the line ends that pad a member to 8 bytes. SPIR-V would take four for an instruction.
	rest = body[size:]
	if len(rest)%8 == 0 {
		rest = bytes.TrimSuffix(rest, []byte("\n\n\n\n"))
	}
	return strings.TrimRight(r.text(body[:size]), "\x00"), rest, nil
}

// load reads a member of the thin archive at archivePath.
func (m *Member) load(archivePath string) error {
	m.Path = m.Name
	if !filepath.IsAbs(m.Name) {
		// Not filepath.Join, which would fold "link/.." without following the link.
		dir, _ := filepath.Split(archivePath)
		m.Path = dir + m.Name
	}
	info, err := os.Stat(m.Path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() { // a pipe or device might never end
		return fmt.Errorf("%s is not a regular file", m.Path)
	}
	m.Data, err = os.ReadFile(m.Path)
	return err
}
