// NVRTC defines assert by itself.
