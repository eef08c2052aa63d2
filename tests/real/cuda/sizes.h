// The sizes that the kernels and their reference share. The RUN lines repeat them in bytes.
#pragma once

// D = A * transposed B, all in f16 and row-major.
constexpr int gemm_m = 256, gemm_n = 128, gemm_k = 320;

// Every other kernel reads these 32-bit words.
constexpr int word_count = 4096;
constexpr int histogram_bins = 256, filter_taps = 5, segment_words = 512;
