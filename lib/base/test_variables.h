// The environment variables that a runner sets for the commands of a test.
#pragma once

// The path of the test's launch log.
#define LAUNCH_LOG_VARIABLE "GPUSEM_LAUNCH_LOG"

// Set under --skip-faulting, so that it also holds for launches that a RUN line starts without %launch.
#define SKIP_FAULTING_VARIABLE "GPUSEM_SKIP_FAULTING"
