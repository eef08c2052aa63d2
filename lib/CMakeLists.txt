gpusem_library(base)
gpusem_library(launch gpusem_base)
gpusem_library(ptx gpusem_base)
