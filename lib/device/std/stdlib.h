// NVRTC declares size_t, malloc and free by itself.
