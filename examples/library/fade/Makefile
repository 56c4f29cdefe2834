# Links a kernel with the library that ../ease has installed under the prefix EASE.

EASE ?= /usr/local

include $(shell tricc -print-file-name=tricc.mk)
CLFLAGS = -I'$(EASE)/include'
CLLIBS = -L'$(EASE)/lib' -lease

kernels = fade.spirv64.spv fade.gfx906.hsaco fade.gfx90a.hsaco fade.gfx942.hsaco fade.gfx1100.hsaco fade.sm_60.ptx fade.sm_90.ptx
all: $(kernels)

clean:
	rm -rf $(kernels) .tricc
.PHONY: all clean
