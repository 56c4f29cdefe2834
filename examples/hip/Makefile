# Embeds saxpy in a host for HIP. Under it, only a kernel that is built with --runtime=hip can print.

include $(shell tricc -print-file-name=tricc.mk)
TRICC_TARGETS = gfx90a gfx942 gfx1100
CLFLAGS += --runtime=hip

.DEFAULT_GOAL = host
host: host.o
host.o: saxpy.cl.h

ROCM_PATH ?= /opt/rocm

vpath %.cl ..
CFLAGS = -std=c11 -Wall -Wextra
CPPFLAGS = -D__HIP_PLATFORM_AMD__ -isystem $(ROCM_PATH)/include
LDFLAGS = -L$(ROCM_PATH)/lib -Wl,-rpath,$(ROCM_PATH)/lib
LDLIBS = -lamdhip64

clean:
	rm -rf host host.o saxpy.cl.h .tricc compile_commands.json
.PHONY: clean
