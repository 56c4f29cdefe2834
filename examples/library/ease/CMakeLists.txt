# Builds a library for SPIR-V, AMD and NVIDIA. `cmake --install` adds a package for find_package(ease).

cmake_minimum_required(VERSION 3.21)
project(ease VERSION 1.0 LANGUAGES NONE)

# An installed tricc is found without this line. A lone binary needs it.
execute_process(COMMAND tricc -print-file-name=cmake OUTPUT_VARIABLE Tricc_DIR OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(Tricc REQUIRED)

tricc_add_library(ease SOURCES curves.cl clocks.cl HEADERS include/ease.h INSTALL)
