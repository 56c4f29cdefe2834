# Embeds a shader for two releases in a host for Vulkan.

include $(shell tricc -print-file-name=tricc.mk)
TRICC_SHADER_TARGETS = vulkan1.0 vulkan1.2

.DEFAULT_GOAL = host
host: host.o
host.o: reduce.cl.h

CFLAGS = -std=c99 -Wall -Wextra
LDLIBS = -lvulkan

clean:
	rm -rf host host.o reduce.cl.h .tricc compile_commands.json
.PHONY: clean
