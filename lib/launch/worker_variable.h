// How the runner tells a launch of its worker: the variable names the worker's socket.
#pragma once

#define WORKER_VARIABLE "GPUSEM_WORKER"
