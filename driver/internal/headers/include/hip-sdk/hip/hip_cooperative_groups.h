// Before HIP 7, the SDK's groups are a part of the prelude's, which so stand in for them.
#pragma once
#pragma clang system_header

#include <hip/hip_runtime.h>

#if HIP_VERSION_MAJOR < 7
#include <tricc/prelude/collectives.h>
#else
#include_next <hip/hip_cooperative_groups.h>
#endif
