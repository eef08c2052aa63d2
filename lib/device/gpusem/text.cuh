// Lets a RUN line choose part of an instruction: "ld." TEXT(ORDER) ".u32", with -D ORDER=weak.
#pragma once

#define TEXT(...) GPUSEM_QUOTED(__VA_ARGS__)
#define GPUSEM_QUOTED(...) #__VA_ARGS__
