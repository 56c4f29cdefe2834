package hlsl

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

const globalsBlock = "$Global"

// A source is what glslc ignores in a text that it has compiled.
type source struct {
	tokens []string
	// formats and counters hold the operands of two attributes, by the variable's name with its namespaces.
	formats  map[string]spec.ImageFormat
	counters map[string]uint32
	// offsets are those that [[vk::offset]] gives to the members of each name.
	offsets map[string][]uint32
	// unsized are the globals that are arrays without a length.
	unsized map[string]bool
	// valueless are the globals that are const and have no initialiser.
	valueless []string
}

// harmless are the attributes that glslc supports, or that mean nothing to a compute shader. A combined
// image sampler also serves a texture and a sampler that only share their binding.
const harmless = `binding constant_id global_cbuffer_binding push_constant combinedImageSampler
	builtin depth_unchanged early_and_late_tests index input_attachment_index location post_depth_coverage
	shader_record_ext shader_record_nv`

// A scope is a pair of braces: the keyword that opened it, if any did, and its name.
type scope struct{ keyword, name string }

func read(text string) (*source, error) {
	s := &source{
		formats: map[string]spec.ImageFormat{}, counters: map[string]uint32{}, offsets: map[string][]uint32{},
		unsized: map[string]bool{},
	}
	for _, token := range regexp.MustCompile(`(?://|#)[^\r\n]*|(?s:/\*.*?\*/)|"(?:[^"\\\n]|\\.)*"|\w+|::|\S`).FindAllString(text, -1) {
		if token[0] != '#' && (token[0] != '/' || len(token) == 1) {
			s.tokens = append(s.tokens, token)
		}
	}
	var scopes []scope
	var next scope
	for i, token := range s.tokens {
		switch token {
		case "namespace", "cbuffer", "tbuffer":
			next = scope{token, s.at(i + 1)}
		case "{":
			scopes, next = append(scopes, next), scope{}
		case "}":
			scopes = scopes[:max(len(scopes)-1, 0)]
		case "[":
			prefix, isGlobal := qualifier(scopes)
			if isGlobal && s.at(i+1) == "]" {
				s.unsized[prefix+s.at(i-1)] = true
			}
		case "const":
			s.readConstant(i, scopes)
		case "vk":
			if s.at(i-1) != "[" || s.at(i+1) != "::" {
				continue
			}
			if err := s.readAttribute(i+2, scopes); err != nil {
				return nil, err
			}
		}
	}
	return s, nil
}

// at returns a token, or "" beyond the ends.
func (s *source) at(i int) string {
	if i < 0 || i >= len(s.tokens) {
		return ""
	}
	return s.tokens[i]
}

// qualifier returns what the module puts before the name of a global. It fails inside anything but namespaces.
func qualifier(scopes []scope) (prefix string, ok bool) {
	for _, outer := range scopes {
		if outer.keyword != "namespace" {
			return "", false
		}
		prefix += outer.name + "::"
	}
	return prefix, true
}

func (s *source) readConstant(i int, scopes []scope) {
	_, isGlobal := qualifier(scopes)
	startsStatement := slices.Contains([]string{"", ";", "{", "}"}, s.at(i-1))
	if isGlobal && startsStatement && s.at(i+3) == ";" {
		isNumeric, _ := regexp.MatchString(`^(bool|u?int|half|float|double)`, s.at(i+1))
		if isNumeric {
			s.valueless = append(s.valueless, s.at(i+2))
		}
	}
}

// readAttribute takes the place of a name after "[[vk::".
func (s *source) readAttribute(i int, scopes []scope) error {
	attribute, operand := s.at(i), s.at(i+2)
	if slices.Contains(strings.Fields(harmless), attribute) || strings.HasPrefix(attribute, "stencil_ref_") {
		return nil
	}
	if attribute != "image_format" && attribute != "counter_binding" && attribute != "offset" {
		return fmt.Errorf("glslc would drop [[vk::%s]]; leave it out, or compile the shader with DXC and give tricc the module", attribute)
	}
	names := s.declared(i)
	prefix, isGlobal := qualifier(scopes)
	if names == nil || !isGlobal && attribute != "offset" {
		return fmt.Errorf("glslc would drop [[vk::%s]] here; put it on the declaration of a variable, which for a resource must be global", attribute)
	}
	number, err := strconv.ParseUint(strings.TrimRight(operand, "uU"), 0, 32)
	format, isFormat := formatNamed(strings.Trim(operand, `"`))
	switch {
	case attribute == "image_format" && !isFormat:
		return fmt.Errorf("[[vk::image_format(%s)]] names no format that tricc can set; use one such as \"rgba8\", \"r32ui\" or \"unknown\"", operand)
	case attribute != "image_format" && (err != nil || s.at(i+3) != ")"):
		return fmt.Errorf("[[vk::%s]] of %s must have a plain number", attribute, names[0])
	}
	for _, name := range names {
		switch attribute {
		case "image_format":
			s.formats[prefix+name] = format
		case "counter_binding":
			s.counters[prefix+name] = uint32(number)
		default:
			s.offsets[name] = append(s.offsets[name], uint32(number))
		}
	}
	return nil
}

// declared returns the names in the declaration that follows an attribute's name. It returns nil for
// all but variables.
func (s *source) declared(i int) (names []string) {
	for s.at(i) != "]" && s.at(i) != "" {
		i++
	}
	for s.at(i) == "]" {
		i++
	}
	depth, last, isNamed := 0, "", false
	for ; i < len(s.tokens) && depth >= 0; i++ {
		token := s.tokens[i]
		// A name is the last word of its declarator that is outside all brackets, and before any colon.
		switch {
		case token == "typedef", token == "{", token == "}", token == "(" && depth == 0 && !isNamed:
			return nil
		case strings.ContainsAny(token[:1], "([<"):
			depth++
		case strings.ContainsAny(token[:1], ")]>"):
			depth--
		case depth > 0:
		case token == ";":
			return append(names, last)
		case token == ",":
			names, isNamed = append(names, last), false
		case token == ":", token == "=":
			isNamed = true
		case !isNamed:
			last = token
		}
	}
	return nil
}

// attributesOf returns, in lower case, the words in brackets before each declaration of a function.
func (s *source) attributesOf(function string) map[string]bool {
	words := map[string]bool{}
	for i, token := range s.tokens {
		if token != function || s.at(i-1) != "void" {
			continue
		}
		for j := i - 1; j >= 0 && !strings.ContainsAny(s.tokens[j][:1], ";{}"); j-- {
			if s.at(j-1) == "[" {
				words[strings.ToLower(s.tokens[j])] = true
			}
		}
	}
	return words
}

// sourceText returns the files that debug information holds, one after another.
func sourceText(m *spirv.Module) string {
	var text strings.Builder
	for _, in := range m.Sources {
		if in.Op == spec.OpSource && len(in.Operands) > 3 {
			part, _ := spirv.CutString(in.Operands[3:])
			text.WriteString("\n" + part)
		} else if in.Op == spec.OpSourceContinued {
			part, _ := spirv.CutString(in.Operands)
			text.WriteString(part)
		}
	}
	return text.String()
}
