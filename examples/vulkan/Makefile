# Two hosts for Vulkan: one embeds a shader for two releases, and one a kernel in OpenCL C.

include $(shell tricc -print-file-name=tricc.mk)
TRICC_SHADER_TARGETS = vulkan1.0 vulkan1.2
TRICC_TARGETS = spirv64-unknown-vulkan1.3

all: host kernel
host: host.o
host.o: reduce.cl.h device.h
kernel: kernel.o
kernel.o: scale.cl.h device.h

CFLAGS = -std=c99 -Wall -Wextra
LDLIBS = -lvulkan

clean:
	rm -rf host kernel *.o *.cl.h .tricc compile_commands.json
.PHONY: all clean
