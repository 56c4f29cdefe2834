// The writer makes an instruction of each call of __spirv_<Op>, __spirv_glsl_<Name> and __spirv_BuiltIn<Name>.
#define PRIMITIVE __attribute__((overloadable, const))
