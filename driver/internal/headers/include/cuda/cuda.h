// Those types of the driver's interface that a kernel may take.
#pragma once

#include <tricc/prelude.h>

typedef unsigned long long CUdeviceptr, CUtexObject, CUsurfObject;
