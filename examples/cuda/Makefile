# Embeds saxpy in a host for the CUDA driver. PTX serves every later processor too.

include $(shell tricc -print-file-name=tricc.mk)
TRICC_TARGETS = sm_70 sm_90

.DEFAULT_GOAL = host
host: host.o
host.o: saxpy.cl.h

CUDA ?= /usr/local/cuda

vpath %.cl ..
CFLAGS = -std=c99 -Wall -Wextra
CPPFLAGS = -isystem $(CUDA)/include
LDLIBS = -lcuda

clean:
	rm -rf host host.o saxpy.cl.h .tricc compile_commands.json
.PHONY: clean
