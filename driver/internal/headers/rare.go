package headers

import "regexp"

// OnlyCommonParts leaves out what is slow to read and few sources use: textures, surfaces, special functions, AMD's directed
// roundings, and the parts of std that the SDKs bring. A source that needs one then fails to compile, since nothing else has those names.
const OnlyCommonParts = "-D__TRICC_ONLY_COMMON"

// NamesRarePart reports whether clang's messages may be due to [OnlyCommonParts].
func NamesRarePart(messages string) bool {
	const names = `(tex|surf)([123]D|Cubemap)\w*|(texture|surface)(Reference)?|__\w+_r[zud]|std|` +
		`(erfc?inv|erfcx|rcbrt|normcdf(inv)?|[jy][01n]|cyl_bessel_i[01]|rhypot|r?norm([34]d)?)f?`
	return regexp.MustCompile(`'(` + names + `)'`).MatchString(messages)
}

// NoReferences frees the names of the templates texture and surface, which CUDA 12 has left to sources.
const NoReferences = "-D__TRICC_NO_REFERENCES"

// RedefinesReference reports whether clang's messages call for [NoReferences].
func RedefinesReference(messages string) bool {
	return regexp.MustCompile(`(redefinition of|reference to) '(texture|surface)'`).MatchString(messages)
}
