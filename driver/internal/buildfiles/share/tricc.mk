# Pattern rules that build kernels and libraries with tricc. A makefile gets them with:
#
#     include $(shell tricc -print-file-name=tricc.mk)
#
# docs/build-systems.md lists the rules and their variables.
#
# Each output has a record of the command that made it, and of tricc's fingerprint of that command's
# settings and tools. The output is made again if either differs from the record, or if the record is
# newer. The depfile is a rule for the record, not for the output, so that headers and device libraries
# stay out of $^ and are not taken for inputs.

ifndef tricc.included
tricc.included := yes

ifneq ($(filter 3.% 4.0 4.1,$(MAKE_VERSION)),)
$(error tricc.mk needs GNU make 4.2 or later, and this is $(MAKE_VERSION); on macOS, install make with Homebrew and run gmake)
endif

# In a copy that tricc has written to its cache, the first lines set tricc.program.
tricc.program ?= $(or $(abspath $(wildcard $(dir $(lastword $(MAKEFILE_LIST)))../../bin/tricc)),tricc)
tricc.program := $(tricc.program)
TRICC ?= $(tricc.program)
TRICC_TARGETS ?= spirv64
TRICC_SHADER_TARGETS ?= vulkan1.1

tricc.goal := $(.DEFAULT_GOAL)
tricc.empty :=
tricc.comma := ,
tricc.quote = '$(subst ','\'',$1)'
tricc.has = $(strip $(foreach sign,$1,$(findstring $(sign),$2)))
tricc.signs := ! " \# $$ & ' ( ) * ; < > ? [ \ ` { | ~
tricc.words = $(if $(call tricc.has,$(tricc.signs),$1),$(foreach word,$1,$(call tricc.quote,$(word))),$1)
tricc.home = $(if $(filter ~/%,$(firstword $1)),"$$HOME"$(call tricc.quote,$(subst |~/,/,|$1)),$(call tricc.quote,$1))
tricc.literal = $(subst [,\[,$(subst ?,\?,$(subst *,\*,$(subst \,\\,$1))))
tricc.equal = $(and $(findstring $1,$2),$(findstring $2,$1))

# Make drops a leading ./ from the names of targets.
tricc.out := $(patsubst ./%,%,$(addsuffix /,$(TRICC_OUTPUT_DIR:/=)))
tricc.state := $(tricc.out).tricc

# What the name of the output says. For out/fx/k.gfx90a.hsaco, the path is fx/k.gfx90a.hsaco, the
# label is gfx90a and the stem is fx/k.
tricc.path = $(@:$(tricc.out)%=%)
tricc.vulkan = $(patsubst .%,%$(suffix $(basename $@)),$(filter .vulkan1 .spirv32-vulkan1 .spirv64-vulkan1 .spirv32-unknown-vulkan1 .spirv64-unknown-vulkan1,$(suffix $(basename $(basename $@)))))
tricc.label = $(or $(tricc.vulkan),$(patsubst .%,%,$(filter .gfx% .sm_% .spir32 .spir64 .spirv32 .spirv64,$(suffix $(basename $@)))))
tricc.stem = $(patsubst %.$(or $(tricc.label),cl),%,$(basename $(tricc.path)))
tricc.record = $(tricc.state)/$(subst /,+,$(tricc.path))

tricc.links = $(if $(filter %.o %.library,$@),,yes)
tricc.inputs = $(filter %.cl %.clcpp %.c %.cpp %.cc %.cxx %.cu %.hip %.comp %.hlsl %.ll %.bc %.spv %.o %.a,$^)
# While make looks for a rule, the source is not yet among the inputs, and $1 is its extension.
tricc.shaders = $(filter %.comp %.hlsl,$1 $^)
tricc.one = $(if $(tricc.label),--offload-arch=$(subst _xnack,:xnack,$(subst _sramecc,:sramecc,$(tricc.label))),$1)
tricc.several = --offload-arch=$(subst $(tricc.empty) ,$(tricc.comma),$(strip $1))
tricc.all = $(call tricc.several,$(if $(tricc.shaders),$(TRICC_SHADER_TARGETS),$(TRICC_TARGETS)))
tricc.families = $(or $(TRICC_LIBRARY_TARGETS),$(if $(filter %.cu %.hip,$1 $^),,spirv64) amdgcn nvptx64)

tricc.options.o = $(tricc.one) -c
tricc.options.spv = $(if $(tricc.shaders),$(call tricc.one,),$(call tricc.one,--target=spirv64))
tricc.options.hsaco = $(call tricc.one,--target=amdgcn)
tricc.options.ptx = $(call tricc.one,--target=nvptx64)
tricc.options.cubin = $(tricc.options.ptx)
tricc.options.bundle = $(tricc.all)
tricc.options.h = $(tricc.all) --embed=c
tricc.options.go = $(tricc.all) --embed=go
tricc.options.library = $(call tricc.one,$(call tricc.several,$(tricc.families))) -r
tricc.name = $(if $(filter %.h %.go,$@), --embed-name=$(call tricc.words,$(notdir $(tricc.stem))))
tricc.libraries = $(if $(and $(tricc.links),$(CLLIBS)), $(CLLIBS))

# ease.library is a folder, laid out as the prefix that it is installed to. Its response files cflags
# and libs have the options for its users, with those of the libraries that it uses itself.
tricc.library = $(if $(filter %.library,$@),lib$(notdir $(tricc.stem)))
tricc.used = $(filter %.library,$^)
tricc.headers = $(if $(tricc.library),$(filter %.h %.hh %.hpp %.cuh %.clh %.inc,$^))
tricc.header-name = $(if $(findstring /include/,/$1),$(lastword $(subst /include/, ,/$1)),$(notdir $1))
tricc.includes = $(sort $(foreach header,$(tricc.headers),-I$(or $(header:%$(call tricc.header-name,$(header))=%),.)))
# These go before CLFLAGS, which may name a prefix that has an older copy.
tricc.uses = $(if $(tricc.headers)$(tricc.used), $(call tricc.words,$(strip $(tricc.includes) $(tricc.used:%=@%/cflags) $(if $(tricc.links),$(tricc.used:%=@%/libs)))))
tricc.output = $(if $(tricc.library),--output-dir=$(tricc.record).new/lib -o $(tricc.library),-o $@)

# Assignments for the shell, of those variables among $2 whose origin is among $1.
tricc.assign = $(if $2,$(if $(filter $1,$(origin $(firstword $2))),$(firstword $2)=$(call tricc.quote,$($(firstword $2))) )$(call tricc.assign,$1,$(wordlist 2,99,$2)))
# A makefile need not export the settings. $(shell) gets none of make's variables for certain, so it
# is also given those by which tricc finds its configuration and its tools.
tricc.settings := TRICC_TARGET TRICC_PROCESSOR TRICC_CLANG TRICC_ROOTS TRICC_TRUSTED LIBRARY_PATH
tricc.places := TRICC_CACHE_DIR PATH HOME XDG_CONFIG_HOME XDG_CACHE_HOME CONDA_PREFIX ROCM_PATH CUDA_PATH CUDA_HOME SOURCE_DATE_EPOCH GOPACKAGE

tricc.command = $(call tricc.assign,file override,$(strip $(foreach setting,$(tricc.settings),$(if $($(setting)),$(setting)))))$(TRICC) $(tricc.options$(suffix $@))$(tricc.name)$(tricc.uses) $(CLFLAGS) \
	$(call tricc.words,$(tricc.inputs))$(tricc.libraries) $(call tricc.words,$(tricc.output))

# Outputs that differ only in their names, macros and folders of headers share one run of tricc. Options
# with quotes cannot be taken apart here.
tricc.common = $(if $(call tricc.has,$(tricc.signs),$1),$1,$(patsubst -D%,-D_,$(patsubst -I%,-I_,$1)))
tricc.query = $(call tricc.assign,file override command,$(tricc.settings) $(tricc.places))$(TRICC) --fingerprint=- $(tricc.options$(suffix $@)) \
	$(call tricc.common,$(CLFLAGS)) $(sort $(addprefix _,$1 $(suffix $(tricc.inputs))))$(tricc.libraries) $(if $(tricc.library),--output-dir=_,-o _$(suffix $@)) 2>/dev/null
tricc.ask = $(if $(filter undefined,$(origin tricc.answer.$1)),$(eval tricc.answer.$$1 := $$(shell $$1)))$(value tricc.answer.$1)

# The prerequisites of the output, given the extension of the source that has its name. With none,
# the makefile must list the inputs; and one of those with that name, such as k.gfx90a.o, takes the
# source's place. An object needs a label, or k.o would come from k.cl and not from k.c.
tricc.namesakes = $(filter $(notdir $(tricc.stem)).%,$(notdir $(tricc.inputs)))
tricc.applies = $(and $(if $1,$(if $(tricc.namesakes),,yes),$(tricc.inputs)),$(or $(tricc.label),$(filter-out %.o,$@)))
tricc.needs = $(if $(tricc.applies),$(addprefix $(tricc.stem),$1) $(tricc.trigger) $(wildcard tricc.toml),$(tricc.state)/no-such-input)

# The command is kept as it is seen here, since by the time of the recipe make has added to $^.
tricc.trigger = $(call tricc.compare,$(tricc.record),$(call tricc.query,$1),$1 $(tricc.headers) $(call tricc.command,$1))
tricc.compare = $(eval tricc.query.$$1 := $$2)$(eval tricc.command.$$1 := $$3)$(if $(call tricc.unchanged,$1,$(call tricc.ask,$2),$3),$1.command,tricc-changed)
tricc.unchanged = $(and $2,$(wildcard $(call tricc.literal,$1.d)),$(call tricc.equal,$2 $3,$(file <$1.command)))
# The fingerprint covers what -l finds, which a rule of the makefile's own may have made since tricc was asked.
tricc.fingerprint = $(if $(tricc.libraries),$(shell $1),$(call tricc.ask,$1))
tricc.recorded = $(call tricc.fingerprint,$(value tricc.query.$(tricc.record))) $(value tricc.command.$(tricc.record))

# A recipe needs "+" to share make's job slots, but with it would also run under -n, -q and -t.
tricc.share = $(if $(strip $(foreach flag,n q t,$(findstring $(flag),$(firstword -$(MAKEFLAGS))))),,+)

define tricc.recipe
@mkdir -p $(call tricc.words,$(@D) $(tricc.state)) && printf %s $(call tricc.quote,$(tricc.recorded)) >$(call tricc.words,$(tricc.record).command)
$(tricc.share)$(tricc.command) -MD -MP $(call tricc.words,-MF $(tricc.record).d -MQ $(tricc.record).command -MJ $(tricc.record).json)
endef

# Writes a response file: the options $2, and those in the same file of each library that is used.
define tricc.pass-on
{ printf '%s\n' $(foreach option,$2,$(call tricc.quote,"$(subst ",\",$(subst \,\\,$(option)))")); cat /dev/null $(call tricc.words,$(tricc.used:=/$1)); } | awk '!seen[$$0]++' >$(tricc.new)/$1
endef

# The folder is replaced whole, since a file for a processor that is no longer a target would be preferred to the new ones.
tricc.new = $(call tricc.words,$(tricc.record).new)
define tricc.library-recipe
@rm -rf $(tricc.new)
$(tricc.recipe)
@$(foreach header,$(tricc.headers),$(call tricc.copy,$(call tricc.words,$(header)),$(tricc.new)/include/$(call tricc.words,$(call tricc.header-name,$(header)))) &&) :
@$(call tricc.pass-on,cflags,$(tricc.includes))
@$(call tricc.pass-on,libs,-L$@/lib -l$(tricc.library:lib%=%))
@rm -rf $(call tricc.words,$@) && mv $(tricc.new) $(call tricc.words,$@) && touch $(call tricc.words,$@)
endef

# Make would try to delete one that only NAME.install asks for.
.PRECIOUS: %.library

# A file that is the same keeps its time, and a link is replaced and not followed.
tricc.copy = { cmp -s $1 $2 || { mkdir -p "$$(dirname $2)" && install -m 644 $1 $2; }; }

# The list of the installed files lets the next install remove those for targets that have been dropped.
%.install: %.library tricc-changed
	@set -e; from=$(call tricc.words,$<) to=$(call tricc.quote,$(DESTDIR))$(call tricc.home,$(or $(PREFIX),$(prefix),/usr/local)) name=$(call tricc.words,$(notdir $(basename $<))); \
	list=$$to/lib/tricc/$$name.files; files=$$(cd "$$from" && find */ -type f | sed 's,//,/,' | LC_ALL=C sort); umask 022; \
	printf '%s\n' "$$files" | while read -r file; do echo "Installing $$to/$$file"; $(call tricc.copy,"$$from/$$file","$$to/$$file") || exit; done; \
	[ ! -f "$$list" ] || while read -r file; do \
		case $$file in *..*) ;; lib/*/"lib$$name".*) [ -e "$$from/$$file" ] || rm -f "$$to/$$file";; esac; \
	done <"$$list"; \
	mkdir -p "$$to/lib/tricc"; rm -f "$$list"; printf '%s\n' "$$files" >"$$list"

$(tricc.state)/%.command:
	@touch $(call tricc.words,$@)

tricc.records = $(wildcard $(addprefix $(call tricc.literal,$(tricc.state))/,*.$1 .*.$1))

# Joins the entries of what has been built into a database for clangd.
tricc-compile-commands:
	{ echo '['; cat /dev/null $(call tricc.words,$(call tricc.records,json)) | sed '$$s/,$$//'; echo ']'; } >$(call tricc.words,$(tricc.out)compile_commands.json)

.PHONY: tricc-changed tricc-compile-commands

# These are read before the next line, which would have a $ in a header's name expanded again.
-include $(call tricc.literal,$(call tricc.records,d))

.SECONDEXPANSION:

define tricc.rule
%.$1: $$$$(call tricc.needs,$2)
	$$(tricc.$(if $(filter library,$1),library-)recipe)
endef

# Make hands a file's own variables down to its prerequisites, but a library must be the same whichever
# kernel asks for it first. So it gets the values that these have once all makefiles are read.
# That is when make looks at the rule for an included file, which here never exists.
define tricc.keep
define tricc.global.$1
$(if $(filter simple,$(flavor $1)),$(subst $$,$$$$,$($1)),$(value $1))
endef
endef
-include tricc-globals
tricc-globals: $$(eval $$(call tricc.keep,CLFLAGS)) $$(eval $$(call tricc.keep,TRICC_PROCESSOR)) ;
%.library: CLFLAGS = $(tricc.global.CLFLAGS)
%.library: TRICC_PROCESSOR = $(tricc.global.TRICC_PROCESSOR)

# A C or C++ file with the output's name may be the host's, so it is the last resort.
$(foreach kind,o spv hsaco ptx cubin bundle cl.h cl.go library, \
	$(foreach source,.cl .clcpp .cu .hip .comp .hlsl,$(eval $(call tricc.rule,$(kind),$(source)))) \
	$(eval $(call tricc.rule,$(kind),)) \
	$(foreach source,.c .cpp,$(eval $(call tricc.rule,$(kind),$(source)))))

.DEFAULT_GOAL := $(tricc.goal)
endif
