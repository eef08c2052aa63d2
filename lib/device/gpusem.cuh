// The header that tests include: thin PTX wrappers, checks and bounded waits.
#pragma once

#include "gpusem/bulk.cuh"
#include "gpusem/check.cuh"
#include "gpusem/cluster.cuh"
#include "gpusem/mbarrier.cuh"
#include "gpusem/memory.cuh"
#include "gpusem/pattern.cuh"
#include "gpusem/remote.cuh"
#include "gpusem/wait.cuh"
#include "gpusem/warp.cuh"
