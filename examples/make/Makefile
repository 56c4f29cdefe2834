# Embeds three kernels for three targets in a C program.

include $(shell tricc -print-file-name=tricc.mk)
TRICC_TARGETS = spirv64 gfx90a sm_80
# NVIDIA's OpenCL has an ABI of its own. The other targets keep their triples.
CLFLAGS += --target=nvptx64-nvidia-nvcl
kernels.cl.h: saxpy.cl reduce.cl tonemap.cl colour.cl

.DEFAULT_GOAL = host
host: host.o
host.o: kernels.cl.h

vpath %.cl ..
vpath %.c ..
CFLAGS = -std=c99 -Wall -Wextra
CPPFLAGS = -I.
LDLIBS = -lOpenCL -lm

# The prefix of OpenCL's headers and loader, if they are not the system's.
ifdef OPENCL
CPPFLAGS += -I$(OPENCL)/include
LDFLAGS += -L$(OPENCL)/lib -Wl,-rpath,$(OPENCL)/lib
endif

clean:
	rm -rf host host.o kernels.cl.h .tricc compile_commands.json
.PHONY: clean
